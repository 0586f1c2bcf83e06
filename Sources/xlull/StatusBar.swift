import Daemon
import Desktop
import IdleCore
import Linux

/// `--bar`: passes the daemon's lines on, and those of the next daemon, until the display or the reader has gone.
enum StatusBar {
    static func run(on display: DisplayName) throws(Failure) -> ExitStatus {
        var next = ControlClient(for: display)
        var showsNoDaemon = false
        while true {
            if let next, let status = try follow(next) {
                guard status == .done else { return status }
                showsNoDaemon = false
            }
            guard showsNoDaemon || Output.standard.line(BarLine.noDaemon) else { return .failed }
            showsNoDaemon = true
            next = (try? display.connect())?.awaitDaemon { ControlClient(for: display) }
            if next == nil { return .done }
        }
    }

    /// Returns once the daemon has ended. Nil if it never answered: one that is dying can still be connected to.
    private static func follow(_ daemon: ControlClient) throws(Failure) -> ExitStatus? {
        do {
            return try daemon.ask(.bar)
        } catch {
            guard error == .hungUp else { throw error }
            return nil
        }
    }
}
