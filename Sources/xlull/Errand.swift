import Daemon
import Desktop
import IdleCore
import Linux
import Settings

/// Takes a request from the command line to the display's daemon.
///
/// A request that hides the desk must not be lost to a crash. So it waits for a daemon that is starting, and it is
/// repeated if the daemon dies or exits without an answer.
struct Errand {
    /// A dying daemon can accept one more connection, so each death can use up two tries.
    private static let mostTries = 9

    let request: Request
    let invocation: Invocation
    let machine: SystemEnvironment
    let display: DisplayName

    func run() throws(Failure) -> ExitStatus {
        var tries = 1
        while true {
            do {
                return try deliver()
            } catch {
                guard error == .hungUp, request.hidesDesk, tries < Self.mostTries else { throw error }
                tries += 1
            }
        }
    }

    private func deliver() throws(Failure) -> ExitStatus {
        let connect = { ControlClient(for: display) }
        if let daemon = connect() { return try ask(daemon) }
        let connection = request.hidesDesk ? try? display.connect() : nil
        defer { withExtendedLifetime(connection) {} }
        // `XLULL_REASON` is set in the commands that xlull runs. If `xlull --lock` were its own lock command, it would
        // start itself endlessly.
        guard request == .lock, Process.variable("XLULL_REASON") == nil else {
            guard let daemon = connection?.awaitClaimant(connect: connect) else { throw Failure(noDaemonOn: display) }
            return try ask(daemon)
        }
        switch connection?.awaitTurn(arguments: CommandLine.arguments, connect: connect) {
        case .daemon(let daemon):
            // A `--lock` with no daemon fails unless the screen has locked, and a daemon's start does not change that.
            return try ask(daemon, isStrict: true)
        case .needless:
            return .done
        case .ours, nil:
            let status = try Daemon.lockOnce(invocation, on: display)
            if status == .done { connection?.markLock() }
            return status
        }
    }

    private func ask(_ daemon: ControlClient, isStrict: Bool = false) throws(Failure) -> ExitStatus {
        if request == .lock, invocation.hasSettingsBesideRequireLock {
            complain("the running daemon locks with its own settings; those given here are not used")
        }
        let isStrict = isStrict || invocation.requiresLock(on: machine)
        return try daemon.ask(request, format: invocation.format, isStrict: isStrict)
    }
}
