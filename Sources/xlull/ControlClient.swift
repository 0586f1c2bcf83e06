import Control
import Daemon
import IdleCore
import Linux

/// The other end of the control socket.
struct ControlClient {
    /// Longer than the daemon waits for anything but a lock.
    private static let patience: Duration = .seconds(10)
    /// A lock can take several tries, and the fallback after them.
    private static let patienceForLock: Duration = .seconds(60)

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

    /// Prints the reply as it comes, and returns the status that the daemon gave.
    func ask(_ request: Request, format: OutputFormat) throws(Failure) -> ExitStatus {
        // A stranger's word that the screen is locked is worth nothing.
        guard let uid = socket.peer?.uid, uid == Process.uid || Process.uid == 0 else { throw .anotherUsersDaemon }
        _ = try? socket.send(Array(RequestLine(request, format: format).text.utf8))
        guard awaitReady(socket.number, within: request == .lock ? Self.patienceForLock : Self.patience) else {
            throw Failure(.failed, "the daemon (pid \(socket.peer?.pid ?? 0)) does not answer")
        }
        guard let head = try? socket.read(upTo: 2),
            let status = Int32(String(decoding: head, as: UTF8.self).trimmed).flatMap(ExitStatus.init)
        else {
            throw Failure(.failed, "the daemon hung up without an answer")
        }
        var error: [UInt8] = []
        while awaitReady(socket.number, within: nil), let bytes = try? socket.read(), !bytes.isEmpty {
            if status != .done { error += bytes } else if !Output.standard.write(bytes) { return .failed }
        }
        String(decoding: error, as: UTF8.self).printableLines.forEach(complain)
        return status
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
