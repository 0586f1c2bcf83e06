/// An order from the core. Orders are carried out in sequence, each to its end.
package enum Effect: Equatable, Sendable {
    case desktop(DesktopEffect)
    case run(Job)
    /// Send SIGTERM to a job's process group.
    case end(JobID)
    case kill(JobID)

    /// Count down to the lock, or with nil take the banner away.
    case showBanner(until: Instant?)
    /// Show a line on the screen, or with nil take it away.
    case showMessage(String?)

    case holdSleep(Bool)
    case setLockedHint(Bool)
    case setIdleHint(Bool)
    case endSession

    case report(Notice)
    case complain(String)
    case reply(to: Int, Reply)
    /// Read the settings again, and answer this client.
    case reload(for: Int)
    case quit(ExitStatus)
}

package enum DesktopEffect: Equatable, Sendable {
    case listen(InputSelection)
    /// Answered by `Event.keyboardProbed`.
    case probeKeyboard
    case sendEscape
    /// End the lock screen's process, or by force its connection, if it lives for a single lock.
    case endLockScreen(forcibly: Bool)
    /// Look for inhibitors. Answered by `Event.inhibitorsFound`.
    case findInhibitors

    /// Turning it on is answered by `Event.windowsSeen`.
    case watchWindows(Bool)
    /// Cover windows, or change the captions of covered ones.
    case cover([Cover])
    case uncover([WindowID])
    case dismissPopup(WindowID)
    case askToClose(WindowID)
    /// Empty the selections that these windows' programs own.
    case emptySelections([WindowID])
}

/// The raw input to select.
package enum InputSelection: Equatable, Sendable {
    case everything
    /// All but motion.
    case presses
    case nothing
}

package struct Cover: Equatable, Sendable {
    package var window: WindowID
    package var caption: String

    package init(window: WindowID, caption: String) {
        self.window = window
        self.caption = caption
    }
}
