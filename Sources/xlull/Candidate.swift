import Control
import Daemon
import IdleCore
import Linux
import Settings

/// Runs the daemon, or waits to take the place of the daemon that already serves the display.
///
/// If an xautolock line finds a daemon that runs an xss-lock line, or the other way round, it joins that daemon as its
/// partner while it waits. Any other command line waits only under `xlull-start`.
enum Candidate {
    /// The wait between tries. A daemon claims the display a moment before it accepts requests, and still holds the
    /// claim a moment after it has stopped accepting them.
    private static let pause: Duration = .milliseconds(50)
    private static let mostPauses = 100
    /// The wait once `mostPauses` short waits have passed, as when the daemon hangs or belongs to another user.
    private static let longPause: Duration = .seconds(5)

    static func run(_ invocation: Invocation, on machine: SystemEnvironment, keeper: KeeperLink?) throws(Failure)
        -> ExitStatus
    {
        var hasJoined = false
        var pauses = 0
        var takeover: Takeover?
        while true {
            let failure: Failure
            do { return try Daemon.serve(invocation, on: machine, keeper: keeper, takeover: takeover) } catch {
                failure = error
            }
            // If the display has closed and taken the joined daemon with it, this process ends normally too.
            if hasJoined, !failure.isDisplayTaken, (try? DisplayName().connect()) == nil { return .done }
            let mayWait = keeper != nil || (invocation.wordsToJoinWith != nil && pauses < mostPauses)
            guard failure.isDisplayTaken, mayWait else { throw failure }
            if let words = invocation.wordsToJoinWith, let (daemon, status) = try ask(.join(words)) {
                guard status == .done || keeper != nil else { throw failure }
                if status == .done {
                    (hasJoined, pauses) = (true, 0)
                    (invocation.notices + invocation.noticesOnJoining(daemon: daemon.pid)).forEach(complain)
                    let lastLine = String(daemon.readToEnd().split(separator: "\n").last ?? "")
                    if lastLine + "\n" == RequestLine.dismissal { return .done }
                    // Only the xautolock line inherits the disabled state, since -disable is xautolock's flag.
                    takeover = Takeover(pause: invocation.isXAutolocksLine ? Enablement(line: lastLine) : nil)
                    continue
                }
            }
            if keeper != nil, let (daemon, status) = try ask(.watch), status == .done {
                pauses = 0
                complain("\(failure.text); xlull-start stands by")
                while daemon.read() != nil {}
            } else {
                pauses += 1
                Clocks.pause(for: pauses < mostPauses ? pause : longPause)
            }
        }
    }

    /// Sends a request, and returns the connection and the reply's status, or nil if no daemon answers.
    private static func ask(_ request: Request) throws(Failure) -> (ControlClient, ExitStatus)? {
        guard let daemon = ControlClient(for: try DisplayName()) else { return nil }
        return (try? daemon.send(request)).map { (daemon, $0) }
    }
}
