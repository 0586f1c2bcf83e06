import Daemon
import Desktop
import IdleCore
import Linux

/// `--bar`: passes the daemon's lines on, and those of the next daemon, until the display or the reader has gone.
enum StatusBar {
    static func run(on display: DisplayName) throws(Failure) -> ExitStatus {
        var next = ControlClient(for: display)
        while true {
            if let next, let status = try follow(next) { return status }
            guard Output.standard.line(BarLine.noDaemon) else { return .failed }
            next = (try? display.connect())?.awaitDaemon { ControlClient(for: display) }
            if next == nil { return .done }
        }
    }

    /// Nil once the daemon has ended.
    private static func follow(_ daemon: ControlClient) throws(Failure) -> ExitStatus? {
        do {
            let status = try daemon.ask(.bar)
            return status == .done ? nil : status
        } catch {
            guard error == .hungUp else { throw error }
            return nil
        }
    }
}
