import CX11
import IdleCore
import Linux

/// Supports the remaps in which the window manager takes part.
extension XConnection {
    /// How long to wait for the window manager. A manager that takes longer is stopped, or busy with a drag.
    static let managerPatience: Duration = .milliseconds(500)

    /// The managed windows, the lowest first.
    var stackingOrder: [WindowID] { property(.stacking, of: rootID)?.numbers ?? [] }

    func states(of window: WindowID) -> [Atom] {
        property(.netState, of: window)?.numbers.map { Atom($0) } ?? []
    }

    func awaitManager(until isDone: () -> Bool) {
        let end = Instant.now + Self.managerPatience
        while !isDone(), .now < end, isAnswering() {
            _ = awaitReady(descriptor, within: .milliseconds(1))
        }
    }
}
