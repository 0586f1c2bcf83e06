import Desktop
import Glibc
import IdleCore
import Linux

/// The content of anything that xlull shows on the screen: a padlock, a headline, and fainter lines of detail below.
struct Sign: Equatable {
    var isPadlockShut = true
    var padlockColor = Palette.symbol
    var headline: String
    var details: [String]
    var detailColor = Palette.quietInk
    /// An extra line of text that the site has configured, or the empty string if there is none.
    var notice = ""
}

extension Sign {
    init(_ caption: Caption, notice: String) {
        let headline =
            switch caption.cause {
            case .idle: translated("Hidden while you are away")
            case .lock: translated("Hidden while the screen is locked")
            case .request: translated("This window is hidden")
            case .disuse: translated("Hidden while not in use")
            case .failure: translated("Hidden because the lock failed")
            }
        let advice =
            switch caption.remedy {
            case .input: translated("Move the mouse to show it.")
            case .screensUnlock: translated("Unlock the screen to show it.")
            case .click: translated("Click or press Enter to show it.")
            case .login: translated("Click or press Enter to log in.")
            case .runningLogin: translated("Waiting for the login.")
            case .password: translated("Click or press Enter, then type your password.")
            case .runningPassword: translated("Waiting for your password.")
            case .locker: translated("Click or press Enter, then unlock the screen.")
            }
        self.init(headline: headline, details: [advice], notice: notice)
    }

    static func hidingWindows(in left: SecondsLeft, closing closes: Bool, notice: String) -> Sign {
        warning(closes ? translated("Closing windows in {} s") : translated("Hiding windows in {} s"), left, notice)
    }

    static func ending(_ countdown: LockCountdown, in left: SecondsLeft, notice: String) -> Sign {
        guard countdown.locks else { return warning(translated("Timing out in {} s"), left, notice) }
        let closes = countdown.closes && countdown.hidingAt == nil
        let headline = closes ? translated("Closing windows and locking in {} s") : translated("Locking in {} s")
        return warning(headline, left, notice)
    }

    init(_ warning: WindowWarning, notice: String) {
        let headline =
            warning.closes ? translated("Closing this window in {} s") : translated("Hiding this window in {} s")
        self = .warning(headline, SecondsLeft(until: warning.end), notice)
        details = [translated("Move the mouse over it to keep it.")]
    }

    private static func warning(_ headline: String, _ left: SecondsLeft, _ notice: String) -> Sign {
        let advice = translated("Move the mouse or press a key to stay.")
        return Sign(
            padlockColor: Palette.caution, headline: headline.with("\(left.count)"), details: [advice], notice: notice)
    }

    init(_ message: ScreenMessage, notice: String) {
        switch message {
        case .notLocked(let error):
            self.init(alarm: translated("The screen is not locked"), Self.causes(of: error), notice: notice)
        case .badSettings(let problem):
            let advice = translated("{} lists all mistakes.").with("xlull --check")
            // A mistake is described only in English, as the settings' names are.
            let details = Translation.isEnglish ? [problem, advice] : [advice]
            self.init(alarm: translated("The settings of xlull have a mistake"), details, notice: notice)
        case .failedClosed(let error):
            let details =
                [
                    translated("The lock failed. Press a key to try again."),
                    translated("Or go to a console with Ctrl+Alt+F3, log in, and run:"),
                    "DISPLAY=\(Process.variable("DISPLAY") ?? ":0") xlull --unlock", "",
                ] + Self.causes(of: error)
            self.init(headline: translated("The screen stays shut"), details: details, notice: notice)
        }
    }

    private static func causes(of error: LockError) -> [String] {
        let holder = error.detail.isEmpty ? translated("Another program") : error.detail
        let cause =
            switch error.kind {
            case .noCommand: translated("There is no lock command.")
            case .noLockScreen, .leftOpen, .loopback: translated("No lock screen appeared.")
            case .noDesktop: translated("The desktop has no lock screen.")
            case .switchedOff: translated("The desktop's lock is switched off.")
            case .told: error.detail
            case .vanished: translated("The locker ended without a password.")
            case .exit where error.exit.couldNotStart: translated("The locker is missing, or cannot be run.")
            case .exit where error.exit.isCrash:
                translated("The locker crashed (signal {}).").with("\(error.exit.signal)")
            case .exit: translated("The locker failed (status {}).").with(error.detail)
            case .keyboardHeld: translated("{} is holding the keyboard.").with(holder)
            case .pointerHeld: translated("{} is holding the mouse.").with(holder)
            }
        return [cause] + (error.locker.isEmpty ? [] : [translated("Locker: {}").with(error.locker)])
    }

    private init(alarm headline: String, _ details: [String], notice: String) {
        self.init(
            isPadlockShut: false, padlockColor: Palette.ink, headline: headline,
            details: details + [translated("Click to dismiss.")], detailColor: Palette.quietInkOnAlarm, notice: notice)
    }

    static func switched(isEnabled: Bool, until end: Instant?) -> Sign {
        guard !isEnabled else { return Sign(headline: translated("Automatic locking is on"), details: []) }
        let limit =
            end.map { translated("Until {}.").with(clockTime(of: $0)) } ?? translated("Until it is switched on again.")
        return Sign(
            isPadlockShut: false, padlockColor: Palette.caution, headline: translated("Automatic locking is off"),
            details: [limit])
    }

    /// Formats the local time of an instant. The date is added if the instant is 12 hours or more away, since the time
    /// alone could then be taken for today's.
    private static func clockTime(of instant: Instant) -> String {
        let left = instant - .now
        var time = time_t((Clocks.since1970 + left).components.seconds)
        var calendar = tm()
        localtime_r(&time, &calendar)
        var characters = [CChar](repeating: 0, count: 128)
        let length = strftime(&characters, characters.count, left < .seconds(12 * 3600) ? "%R" : "%x %R", &calendar)
        return String(cBuffer: characters[..<length])
    }
}
