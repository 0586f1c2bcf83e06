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
        let names = String(bytes: Files.contents(of: "/proc/net/unix")).parts(by: "\n").compactMap {
            $0.parts(by: " ").last
        }
        let others = names.filter { $0.starts(display.socket + "/") }.compactMap { try? Descriptor.connected(to: $0) }
        guard let found = others.first(where: { $0.peer?.uid == Process.uid }) ?? others.first ?? usual else {
            return nil
        }
        socket = found
    }

    /// Prints the reply as it comes, and returns the status that the daemon gave.
    func ask(_ request: Request, format: OutputFormat) throws(Failure) -> ExitStatus {
        // A stranger's word that the screen is locked is worth nothing.
        guard let uid = socket.peer?.uid, uid == Process.uid || Process.uid == 0 else {
            throw Failure(.failed, "the daemon on this display is another user's")
        }
        _ = try? socket.send(Array(RequestLine(request, format: format).text.utf8))
        // A lock can take several tries, and the fallback after them.
        guard awaitReady(socket.number, within: .seconds(request == .lock ? 60 : 10)) else {
            throw Failure(.failed, "the daemon (pid \(socket.peer?.pid ?? 0)) does not answer")
        }
        guard let head = try? socket.read(upTo: 2),
            let status = head.first.flatMap({ ExitStatus(rawValue: Int32($0) - 0x30) })
        else {
            throw Failure(.failed, "the daemon hung up without an answer")
        }
        var error: [UInt8] = []
        while awaitReady(socket.number, within: nil), let bytes = try? socket.read(), !bytes.isEmpty {
            if status != .done { error += bytes } else if !Output.standard.write(bytes) { return .failed }
        }
        for line in String(bytes: error).parts(by: "\n") where !line.isEmpty { complain(line) }
        return status
    }

    /// Becomes the program, so that its signals and its exit status are its own. It runs even if nothing is inhibited.
    static func inhibit(reason: String, running program: [String]) -> Never {
        do throws(Failure) {
            let display = try DisplayName()
            guard let daemon = ControlClient(for: display) else {
                throw Failure(.noDaemon, "no daemon is running on \(display.text)")
            }
            _ = try daemon.ask(.inhibit(name: program[0].lastPathComponent, reason: reason), format: .text)
        } catch {
            complain("\(error.text), so nothing is inhibited")
        }
        let error = Children.become(program)
        complain("cannot run \(program[0]): \(error.text)")
        Process.exit(error.isMissing ? 127 : 126)
    }
}
