import Foundation

/// Plays one story on a new X server, against `xlull-start`.
final class Game {
    private let stage: Stage
    private let x: Eyes
    private let furniture: Furniture
    private let keeper: Child
    let referee: Referee
    private var bus: Child
    private var killer: Child?
    private(set) var movesPlayed = 0

    /// `fault` names one of the faults in Fixtures/fault.c.
    init(under manager: Stage.Manager, fault: String?) throws {
        stage = try Stage(manager)
        x = try stage.x
        bus = try stage.startBus("session")
        furniture = try Furniture(on: stage)
        referee = Referee(x, furniture)
        var launcher = ["xlull-start"]
        if let fault {
            launcher = try stage.preloading("fault", defining: fault) + launcher
        }
        let rules = ["--protect", "records", "--protect", "title=Chart*"]
        let step = ["--step", "400ms", "echo dim >>~/steps", "echo undim >>~/steps"]
        let locker = ["--locker", try stage.lenientI3lock(), "--fail-closed", "--audit-log", stage.folder + "/audit"]
        keeper = try stage.start(["prlimit", "--core=0"] + launcher + rules + step + locker)
        try ask("--status")
    }

    /// A description of the current state, to print when a story has failed.
    var log: String {
        let status = (try? stage.xlull("--status").output) ?? ""
        let facts =
            "lockers: \(stage.processes(named: "i3lock")), keyboard grabbed: \(x.isKeyboardGrabbed), shield: \(x.isShieldUp)"
        return (stage.lines(of: "audit").suffix(12) + [keeper.errors, status, facts]).joined(separator: "\n")
    }

    func play(_ story: [Move]) throws {
        for move in story {
            movesPlayed += 1
            try play(move)
            try referee.judge()
        }
        try awaitKiller()
        try ask("--status")
        try play(.pry(milliseconds: 100))
        try play(.password)
        try play(.restore)
        try ask("--exit")
        guard try keeper.wait().status == 0 else { throw Referee.Breach(description: "the keeper failed") }
        try referee.expectDeskOpen()
        try referee.expectPairs(stage.lines(of: "steps"), of: "dim", and: "undim")
    }

    private var isLocked: Bool { referee.demand == .locked }

    private func play(_ move: Move) throws {
        switch move {
        case .open(let kind): if furniture.pieces.count < 6 { try admit(furniture.open(kind)) }
        case .retitle(let place): if let piece = furniture.piece(at: place) { try admit(furniture.retitle(piece)) }
        case .close(let place): if let piece = furniture.piece(at: place) { furniture.close(piece) }
        case .focus(let place): if let piece = furniture.piece(at: place) { furniture.focus(piece.window) }
        case .grab: if !isLocked { furniture.grab() }
        case .letGo: furniture.letGo()
        case .pry(let milliseconds):
            let end = Date() + Double(milliseconds) / 1000
            try referee.watch(until: "time to pass") { Date() >= end }
        case .clear:
            try ask("--clear")
            if !isLocked { try referee.begin(.cleared) }
        case .restore where isLocked: try attempt("xlull", "--restore")
        case .restore:
            referee.relax()
            try ask("--restore")
            try referee.expectDeskOpen()
        case .reload: try ask("--reload")
        case .toggleTwice: for request in ["--disable", "--enable"] { try ask(request) }
        case .lock: try lock { try ask("--lock") }
        case .lockByBus:
            try lock { try insist("busctl", "--user", "call", Self.saver, "/ScreenSaver", Self.saver, "Lock") }
        case .walkAway: try lock { try walkAway() }
        case .password: if isLocked { try unlock() }
        case .killLocker: if isLocked { try killLocker() }
        case .killBus:
            bus.signal(SIGTERM)
            try referee.watch(until: "the bus to end") { bus.status != nil }
            bus = try stage.startBus("session")
        case .killDaemon(let delay, let crashing):
            try awaitKiller()
            let pid = try status().pid ?? 0
            // AddressSanitizer would report a SIGSEGV as a fault of the daemon's.
            let crash = ProcessInfo.processInfo.environment["XLULL_SANITIZED"] == nil ? "SEGV" : "SYS"
            killer = try stage.start(
                "sh", "-c", "sleep \(Double(delay) / 1000); kill -\(crashing ? crash : "KILL") \(pid)")
        }
    }

    private static let saver = "org.freedesktop.ScreenSaver"

    // MARK: Requests

    @discardableResult
    private func attempt(_ words: String...) throws -> Child {
        try attempt(words)
    }

    private func attempt(_ words: [String], typing: Bool = true) throws -> Child {
        let child = try stage.start(words)
        try referee.watch(until: "an answer to \(words)", typing: typing) { child.status != nil }
        return child
    }

    /// Sends a request, and repeats it if it fails because the daemon died meanwhile.
    @discardableResult
    private func insist(_ words: String...) throws -> String {
        var child: Child?
        try until("\(words) to succeed: \(child?.errors ?? "")") {
            child = try attempt(words)
            return child?.status == 0
        }
        return child?.output ?? ""
    }

    private func ask(_ request: String) throws {
        try insist("xlull", request)
    }

    private func status() throws -> Record {
        var record: Record?
        try until("a status") {
            record = try? Record(insist("xlull", "--status", "--json"))
            return record != nil
        }
        return try record ?? Record("")
    }

    private func awaitKiller() throws {
        try referee.watch(until: "the kill") { killer.map { $0.status != nil } ?? true }
    }

    // MARK: Longer moves

    /// Waits for xlull to handle a new window, which may show until then. xlull has heard of the window by the time
    /// that it answers a second request.
    private func admit(_ piece: Furniture.Piece) throws {
        if x.hasManager { try x.awaitManager() }
        for _ in 0..<2 { try ask("--status") }
        if isLocked || (referee.demand == .cleared && piece.isProtected) {
            try referee.watch(until: "the new window to be hidden") { !x.shows(Furniture.fresh) }
        }
        _ = furniture.takeWindows(thatGot: "z")
        furniture.finish(piece)
    }

    private func lock(by means: () throws -> Void) throws {
        try means()
        try referee.watch(until: "a proven lock") { try status().confirmed == true }
        try referee.begin(.locked)
    }

    private func walkAway() throws {
        guard !isLocked else { return }
        try insist("xlull", "--set", "--timeout", "700ms")
        try referee.watch(until: "the timeout's lock", typing: false) {
            x.isShieldUp && !stage.processes(named: "i3lock").isEmpty
        }
        try ask("--unset")
    }

    private func killLocker() throws {
        let crashed = stage.processes(named: "i3lock")
        for pid in crashed { kill(pid, SIGSEGV) }
        try referee.watch(until: "another locker") {
            stage.processes(named: "i3lock").contains { !crashed.contains($0) }
        }
        try referee.watch(until: "a proven lock") { try status().confirmed == true }
    }

    /// Types the password until the desk opens, because a successor may have to ask for it once more.
    private func unlock() throws {
        referee.relax()
        try until("the password to open the desk") {
            for key in ["p", "Return"] where !stage.processes(named: "i3lock").isEmpty { x.tap(key) }
            let status = try self.status()
            // After a third failure in a row xlull fails closed, and tries the locker again only at a key press.
            if status.lockError != nil { x.tap("Shift_L") }
            return status.state == "active"
        }
        try referee.expectDeskOpen()
    }
}
