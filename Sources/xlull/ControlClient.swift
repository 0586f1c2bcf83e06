import Control
import Daemon
import IdleCore
import Linux

/// The client's end of the daemon's control socket.
struct ControlClient {
    private let socket: Descriptor

    /// Connects to the display's daemon. Returns nil if the display has no daemon.
    init?(for display: DisplayName) {
        let usual = try? Descriptor.connected(to: display.socket)
        if let usual, usual.peer?.uid == Process.uid {
            socket = usual
            return
        }
        // Another user may have taken the usual socket name. The daemon then listens on that name with a suffix.
        let names = Files.kernelText("/proc/net/unix").split(separator: "\n").compactMap {
            $0.split(separator: " ").last.map(String.init)
        }
        let others = names.filter { $0.hasPrefix(display.socket + "/") }.compactMap {
            try? Descriptor.connected(to: $0)
        }
        let own = others.first { $0.peer?.uid == Process.uid }
        guard let found = own ?? others.first ?? usual else { return nil }
        socket = found
    }

    var pid: Int { socket.peer?.pid ?? 0 }

    /// Sends a request, prints the reply as it arrives, and returns the status that the daemon gave. If `isStrict` is
    /// true, a request that succeeds with a remark counts as failed.
    func ask(_ request: Request, format: OutputFormat = .text, isStrict: Bool = false) throws(Failure) -> ExitStatus {
        let status = try send(request, format: format)
        guard status == .done, !request.getsRemarks else {
            let lines = readToEnd().printableLines
            lines.forEach(complain)
            return isStrict && status == .done && !lines.isEmpty ? .failed : status
        }
        while let bytes = read() {
            guard Output.standard.write(bytes) else { return .failed }
        }
        return .done
    }

    /// Reads the daemon's settings from its reply. If the daemon did not send them, says so on stderr and returns nil.
    /// A daemon from an earlier release does not know the request.
    func settings(answeredWith status: ExitStatus?) -> SettingsReport? {
        if status == .done, let report = SettingsReport(wireText: readToEnd()) {
            return report
        }
        complain("the daemon (pid \(pid)) does not tell its settings; these are the files'")
        return nil
    }

    /// Sends a request, and returns the exit status with which the reply starts.
    func send(_ request: Request, format: OutputFormat = .text) throws(Failure) -> ExitStatus {
        // Another user's process cannot be trusted when it says that the screen is locked.
        guard let uid = socket.peer?.uid, uid == Process.uid || Process.uid == 0 else { throw .anotherUsersDaemon }
        let line = Array(RequestLine(request, format: format).text.utf8)
        guard line.count < RequestLine.limit else {
            throw Failure(.badUsage, "a request is at most \(RequestLine.limit >> 10) kB long")
        }
        _ = try? socket.send(line)
        // A daemon that was stopped, as by Ctrl+Z in its terminal, would leave the desk open.
        if request.hidesDesk, !awaitReady(socket.number, within: .milliseconds(500)) {
            Process(pid: pid).continueIfStopped()
        }
        guard awaitReady(socket.number, within: Self.patience(for: request)) else {
            throw Failure(.failed, "the daemon (pid \(pid)) does not answer")
        }
        guard let head = try? socket.read(upTo: 2),
            let status = Int32(String(decoding: head, as: UTF8.self).trimmed).flatMap(ExitStatus.init)
        else { throw .hungUp }
        return status
    }

    private static func patience(for request: Request) -> Duration? {
        switch request {
        case .bar: nil
        // A lock can take several tries, and the fallback after them.
        case .lock: .seconds(60)
        // This is longer than the daemon itself waits for anything but a lock.
        default: .seconds(10)
        }
    }

    /// Waits for the next bytes of the reply. Returns nil once the daemon has closed the connection.
    func read() -> [UInt8]? {
        guard awaitReady(socket.number, within: nil), let bytes = try? socket.read(), !bytes.isEmpty else { return nil }
        return bytes
    }

    func readToEnd() -> String {
        var all: [UInt8] = []
        while let bytes = read() { all += bytes }
        return String(decoding: all, as: UTF8.self)
    }

    /// Asks the daemon for an inhibitor, and then execs the program, so that signals and the exit status are the
    /// program's own. The program runs even if nothing can be inhibited.
    static func inhibit(reason: String, running program: [String]) -> Never {
        do throws(Failure) {
            let display = try DisplayName()
            guard let daemon = ControlClient(for: display) else { throw Failure(noDaemonOn: display) }
            _ = try daemon.ask(.inhibit(name: program[0].lastPathComponent, reason: reason), format: .text)
        } catch {
            complain("\(error.text), so nothing is inhibited")
        }
        let error = Children.become(program)
        complain("cannot run \(program[0]): \(error.text)")
        Process.exit(Int32(error.isMissing ? ProcessExit.notFoundStatus : ProcessExit.notRunnableStatus))
    }
}

extension Request {
    /// True if the text of the reply is a remark for stderr, and not output for a script to read.
    fileprivate var getsRemarks: Bool {
        if case .set = self { true } else { [.clear, .lock, .idle, .reload].contains(self) }
    }
}
