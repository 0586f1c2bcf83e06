/// What a cover says. The painter has the words.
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
    /// Nil unless windows will be hidden before the lock, or with no lock.
    package let hidingAt: Instant?
    package let endingAt: Instant
    /// False where the end is a timeout and no more.
    package let locks: Bool
    /// Some window will be closed when it is hidden.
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
    /// A click takes these two away.
    case notLocked(LockError)
    /// With the first problem, in the words of the log.
    case badSettings(String)
    /// On a shield that keeps the screen shut.
    case failedClosed(LockError)
}
