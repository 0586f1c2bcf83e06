import Foundation

/// A line of `--watch --json` or of the audit log, or the object of `--status --json`.
struct Record: Decodable {
    struct Inhibitor: Decodable {
        let source, name, reason: String
    }

    struct Asker: Decodable {
        let pid, uid: Int
        let user: String
    }

    let event, time, state, reason, error, source, name, user, display, request, how, lockError: String?
    let enabled, confirmed, retrying, undo, succeeded: Bool?
    let idleMs, remainingMs, timeoutMs, pid, lostBefore: Int?
    let windows, cleared: [UInt]?
    let inhibitors: [Inhibitor]?
    let problems, sealed: [String]?
    let by: Asker?

    init(_ line: some StringProtocol) throws {
        let decoder = JSONDecoder()
        decoder.keyDecodingStrategy = .convertFromSnakeCase
        self = try decoder.decode(Record.self, from: Data(line.utf8))
    }

    /// The latest time at which the event can have happened. The timestamp is truncated to the millisecond, so this is
    /// the end of that millisecond.
    var date: Date {
        get throws { try Date(time ?? "", strategy: Date.ISO8601FormatStyle(includingFractionalSeconds: true)) + 0.001 }
    }
}

/// An element of `--windows --json`.
struct ListedWindow: Decodable {
    let id: UInt
    let pid: Int32?
    let title: String
    let rule: String?
}

/// A running xlull, watched through its audit log.
final class Daemon {
    let process: Child
    private unowned let stage: Stage
    private let log: String
    private var cursor = 0

    /// `launcher` is the part of the command line that comes before the flags.
    init(on stage: Stage, _ flags: [String], launcher: [String] = ["xlull"]) throws {
        self.stage = stage
        log = "\(stage.folder)/audit-\(UUID().uuidString.prefix(8))"
        process = try stage.start(launcher + ["--audit-log", log] + flags)
        try next("started")
    }

    var events: [Record] { contents(of: log).split(separator: "\n").compactMap { try? Record($0) } }
    var status: Record { get throws { try Record(stage.run("xlull", "--status", "--json")) } }

    /// Kills a daemon that runs under `xlull-start`, and returns the killed daemon's pid.
    @discardableResult
    func kill(with number: Int32 = SIGKILL) throws -> Int {
        guard let pid = try status.pid else { throw Trouble(description: "the status has no pid") }
        Glibc.kill(pid_t(pid), number)
        return pid
    }

    func count(_ name: String) -> Int {
        events.count { $0.event == name }
    }

    /// The number of times that the daemon has logged a lock as proven.
    var proofs: Int {
        events.count { $0.event == "confirmed" || ($0.event == "locked" && $0.confirmed == true) }
    }

    /// Waits until the daemon has proven `number` locks in all, however many tries that takes.
    func awaitProof(number: Int = 1, line: Int = #line, file: String = #fileID) throws {
        try until(
            "proof \(number), after \(events.compactMap(\.event)); stderr: \(process.errors)", line: line, file: file
        ) { proofs >= number }
    }

    /// Waits for an event that comes after the last one waited for.
    @discardableResult
    func next(
        _ name: String, line: Int = #line, file: String = #fileID, where test: (Record) throws -> Bool = { _ in true }
    ) throws -> Record {
        var all: [Record] = []
        try until("\(name), after \(all.compactMap(\.event)); stderr: \(process.errors)", line: line, file: file) {
            all = events
            guard let index = try all.dropFirst(cursor).firstIndex(where: { try $0.event == name && test($0) }) else {
                return false
            }
            cursor = index + 1
            return true
        }
        return all[cursor - 1]
    }

    /// Waits until the lock is known to be in place. A locker that takes more than a second to show itself is first
    /// reported as an unconfirmed lock, and the confirmation is then an event of its own.
    func awaitConfirmedLock(line: Int = #line, file: String = #fileID) throws {
        if try next("locked", line: line, file: file).confirmed == true { return }
        try next("confirmed", line: line, file: file)
    }

    /// Waits for the failure after which nothing more is tried, and returns its text.
    func failure(line: Int = #line, file: String = #fileID) throws -> String {
        try next("lock-failed", line: line, file: file) { $0.retrying == false }.error ?? ""
    }
}

extension Stage {
    /// Starts a daemon. Its locker is i3lock, unless the flags name another.
    func daemon(_ flags: String..., launcher: [String] = ["xlull"]) throws -> Daemon {
        try Daemon(
            on: self, (flags.contains("--") ? [] : ["--locker", "i3lock -n -c 0000ff"]) + flags, launcher: launcher)
    }

    var listedWindows: [ListedWindow] {
        get throws {
            try JSONDecoder().decode([ListedWindow].self, from: Data(run("xlull", "--windows", "--json").utf8))
        }
    }

    /// Returns a launcher that preloads a library into xlull. SIGUSR1 then simulates an hour's sleep, and SIGUSR2 sets
    /// the wall clock ahead.
    func sleepy() throws -> [String] {
        try preloading("sleep") + ["xlull"]
    }
}
