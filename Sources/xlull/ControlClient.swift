import Control
import Daemon
import IdleCore
import Linux

/// The other end of the control socket.
struct ControlClient {
    private let socket: Descriptor

    /// Nil if the display has no daemon.
    init?(for display: DisplayName) {
        let usual = try? Descriptor.connected(to: display.socket)
        if let usual, usual.peer?.uid == Process.uid {
            socket = usual
            return
        }
        // The usual name may be a stranger's, and the daemon's own then has a suffix.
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

    /// Prints the reply as it comes, and returns the status that the daemon gave.
    /// Under `isStrict`, a request that is done with a remark has failed.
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

    /// Nil where the daemon cannot be asked, which is said. One from an earlier release does not know the request.
    func settings(answeredWith status: ExitStatus?) -> SettingsReport? {
        if status == .done, let report = SettingsReport(wireText: readToEnd()) {
            return report
        }
        complain("the daemon (pid \(pid)) does not tell its settings; these are the files'")
        return nil
    }

    /// Returns the status with which the reply starts.
    func send(_ request: Request, format: OutputFormat = .text) throws(Failure) -> ExitStatus {
        // A stranger's word that the screen is locked is worth nothing.
        guard let uid = socket.peer?.uid, uid == Process.uid || Process.uid == 0 else { throw .anotherUsersDaemon }
        let line = Array(RequestLine(request, format: format).text.utf8)
        guard line.count < RequestLine.limit else {
            throw Failure(.badUsage, "a request is at most \(RequestLine.limit >> 10) kB long")
        }
        _ = try? socket.send(line)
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
        // Longer than the daemon waits for anything else.
        default: .seconds(10)
        }
    }

    /// Nil once the daemon has hung up.
    func read() -> [UInt8]? {
        guard awaitReady(socket.number, within: nil), let bytes = try? socket.read(), !bytes.isEmpty else { return nil }
        return bytes
    }

    func readToEnd() -> String {
        var all: [UInt8] = []
        while let bytes = read() { all += bytes }
        return String(decoding: all, as: UTF8.self)
    }

    /// Becomes the program, so that its signals and its exit status are its own. It runs even if nothing is inhibited.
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
    /// What the daemon says to it is no output for a script.
    fileprivate var getsRemarks: Bool {
        if case .set = self { true } else { [.clear, .lock, .idle].contains(self) }
    }
}
