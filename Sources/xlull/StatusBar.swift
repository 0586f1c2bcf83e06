import Daemon
import Desktop
import IdleCore
import Linux

/// `--bar`: prints the status lines of the daemon, and of any later daemon, until the display closes or the reader of
/// stdout has gone.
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

    /// Prints the daemon's status lines until it ends. Returns nil if the daemon never answered, which can happen
    /// because a dying daemon still accepts connections.
    private static func follow(_ daemon: ControlClient) throws(Failure) -> ExitStatus? {
        do {
            return try daemon.ask(.bar)
        } catch {
            guard error == .hungUp else { throw error }
            return nil
        }
    }
}
