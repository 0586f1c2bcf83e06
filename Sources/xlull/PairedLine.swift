import Control
import Daemon
import IdleCore
import Linux
import Settings

/// Runs the daemon. Where xautolock's line finds xss-lock's there, or the other way round, it joins that daemon, and
/// takes its place if it ends.
enum PairedLine {
    /// A daemon has the display a moment before it takes requests, and a moment after.
    private static let pause: Duration = .milliseconds(50)
    private static let mostPauses = 100

    static func run(_ invocation: Invocation, on machine: SystemEnvironment) throws(Failure) -> ExitStatus {
        var hasJoined = false
        var pauses = 0
        while true {
            let failure: Failure
            do { return try Daemon.serve(invocation, on: machine) } catch { failure = error }
            // The daemon has gone with the display.
            if hasJoined, !failure.isDisplayTaken, (try? DisplayName().connect()) == nil { return .done }
            guard failure.isDisplayTaken, let words = invocation.wordsToJoinWith, pauses < mostPauses else {
                throw failure
            }
            guard let daemon = ControlClient(for: try DisplayName()), let status = try? daemon.send(.join(words)) else {
                pauses += 1
                Clocks.pause(for: pause)
                continue
            }
            guard status == .done else { throw failure }
            hasJoined = true
            pauses = 0
            (invocation.notices + invocation.noticesOnJoining(daemon: daemon.pid)).forEach(complain)
            if daemon.readToEnd() == RequestLine.dismissal { return .done }
        }
    }
}
