/// What a cover says. The painter turns it into text.
package struct Caption: Equatable, Sendable {
    package enum Cause: String, CaseIterable, Sendable {
        case idle, lock, request, disuse, failure
    }

    /// What brings the window back.
    package enum Remedy: String, CaseIterable, Sendable {
        case input, screensUnlock, click, login, runningLogin, password, runningPassword, locker
    }

    package let cause: Cause
    package let remedy: Remedy

    package init(_ cause: Cause, _ remedy: Remedy) {
        self.cause = cause
        self.remedy = remedy
    }
}

/// What the banner counts down to.
package struct LockCountdown: Equatable, Sendable {
    /// When windows will be hidden. Nil unless they are hidden before the lock, or are hidden and no lock follows.
    package let hidingAt: Instant?
    package let endingAt: Instant
    /// False if the countdown ends in a timeout with no lock.
    package let locks: Bool
    /// True if some window will be closed when it is hidden.
    package let closes: Bool

    package init(hidingAt: Instant?, endingAt: Instant, locks: Bool, closes: Bool) {
        self.closes = closes
        self.hidingAt = hidingAt
        self.endingAt = endingAt
        self.locks = locks
    }
}

/// A countdown on a window that is about to be cleared.
package struct WindowWarning: Equatable, Sendable {
    package let window: WindowID
    package let end: Instant
    package let closes: Bool

    package init(window: WindowID, end: Instant, closes: Bool) {
        self.closes = closes
        self.window = window
        self.end = end
    }
}

package enum ScreenMessage: Equatable, Sendable {
    /// The lock has failed. A click dismisses this message, and also `badSettings`.
    case notLocked(LockError)
    /// The settings have mistakes. The text is the first problem, worded as in the log.
    case badSettings(String)
    /// The lock has failed under `fail-closed`. This message shows on the shield that keeps the screen shut.
    case failedClosed(LockError)
}
