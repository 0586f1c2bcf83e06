import Control
import Desktop
import IdleCore
import Linux

/// One `xlull-painter`, which runs while it has something to show, and is replaced if it dies meanwhile.
final class PainterProcess {
    private enum State {
        case stopped
        case running(Channel, ProcessHandle, since: Instant)
        case dead(restartAt: Instant)
        /// The painter cannot be kept running. One more start is tried when there is something new to show.
        case givenUp
    }

    /// The wait before a restart after the first death. Each further death in a row doubles the wait.
    private static let firstRestartDelay: Duration = .milliseconds(100)
    private static let deathLimit = 6
    /// A painter that has run this long started correctly, so its death begins a new count of deaths in a row.
    private static let healthyLifetime: Duration = .seconds(5)
    /// The most unread bytes, which is enough for the captions of some twenty thousand windows. A painter that leaves
    /// more unread has hung.
    private static let backlogLimit = 4 << 20

    var onDismissal: () -> Void = {}
    private let loop: EventLoop
    private var state = State.stopped
    private var deathsInARow = 0

    init(on loop: EventLoop) {
        self.loop = loop
        _ = LibexecProgram.painter.path
    }

    deinit {
        stop()
    }

    var deadline: Instant? {
        if case .dead(let time) = state { time } else { nil }
    }

    /// Starts the painter if necessary. A new painter is sent `everything`, and a running painter only `changes`.
    func keepShowing(_ everything: @autoclosure () -> [Overlay], changes: [Overlay] = []) {
        switch state {
        case .running:
            send(changes)
        case .dead(let restartAt) where .now < restartAt:
            break
        case .givenUp where changes.isEmpty:
            break
        case .stopped, .dead, .givenUp:
            start()
            send(everything())
        }
    }

    /// Kills the painter. The X server then destroys the painter's windows.
    func stop() {
        if case .running(_, let process, _) = state { process.end(forcibly: true) }
        state = .stopped
        deathsInARow = 0
    }

    private func send(_ overlays: [Overlay]) {
        guard case .running(let channel, _, _) = state, !overlays.isEmpty else { return }
        channel.send(overlays.map { $0.line }.joined())
    }

    private func start() {
        guard let path = LibexecProgram.painter.path else { return giveUp(LibexecProgram.painter.absence) }
        do {
            let sockets = try Descriptor.socketPair()
            let pid = try Children.start(
                path, arguments: [LibexecProgram.painter.name], environment: Process.environment,
                handing: sockets.theirs)
            let channel = Channel(sockets.ours, on: loop, lineLimit: 64, backlogLimit: Self.backlogLimit)
            state = .running(channel, try ProcessHandle(pid: pid), since: .now)
            channel.start(
                onLine: { [weak self] in if $0 == Overlay.dismissal { self?.onDismissal() } },
                onClose: { [weak self] in self?.died() })
        } catch {
            giveUp(error.text)
        }
    }

    private func died() {
        guard case .running(_, let process, let since) = state else { return }
        process.end(forcibly: true)
        deathsInARow = .now - since >= Self.healthyLifetime ? 1 : deathsInARow + 1
        guard deathsInARow < Self.deathLimit else { return giveUp("\(LibexecProgram.painter.name) keeps ending") }
        state = .dead(restartAt: .now + Self.firstRestartDelay * (1 << (deathsInARow - 1)))
    }

    private func giveUp(_ cause: String) {
        state = .givenUp
        complain("no text can be shown: \(cause)")
    }
}
