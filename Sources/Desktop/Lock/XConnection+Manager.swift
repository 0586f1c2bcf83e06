import CX11
import IdleCore
import Linux

/// For remaps in which the window manager takes part.
extension XConnection {
    /// A manager that takes longer to answer is stopped, or busy with a drag.
    static let managerPatience: Duration = .milliseconds(500)

    /// A manager that takes a window for a new one forgets that it was maximised, and the like.
    func keepingStates(of window: WindowID, _ remap: () -> Void) {
        let states = property(.netState, of: window)?.numbers ?? []
        remap()
        for state in states { askToSet(state: Atom(state), true, of: window) }
    }

    func awaitManager(until isDone: () -> Bool) {
        let end = Instant.now + Self.managerPatience
        while !isDone(), .now < end, isAnswering() {
            _ = awaitReady(descriptor, within: .milliseconds(1))
        }
    }
}
