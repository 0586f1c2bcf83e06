import Desktop
import Glibc
import IdleCore
import Linux

/// All that xlull says on the screen: a padlock, a headline, and quieter lines under it.
struct Sign: Equatable {
    var isPadlockShut = true
    var padlockColor = Palette.symbol
    var headline: String
    var details: [String]
    var detailColor = Palette.quietInk
    /// The site's own line. Empty is none.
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
            case .locker: translated("Click or press Enter to unlock it.")
            }
        self.init(headline: headline, details: [advice], notice: notice)
    }

    static func hidingWindows(in left: SecondsLeft, notice: String) -> Sign {
        warning(translated("Hiding windows in {} s", "\(left.count)"), notice: notice)
    }

    static func locking(in left: SecondsLeft, notice: String) -> Sign {
        warning(translated("Locking in {} s", "\(left.count)"), notice: notice)
    }

    static func hidingWindow(in left: SecondsLeft, notice: String) -> Sign {
        var sign = warning(translated("Hiding this window in {} s", "\(left.count)"), notice: notice)
        sign.details = [translated("Move the mouse over it to keep it.")]
        return sign
    }

    private static func warning(_ headline: String, notice: String) -> Sign {
        let advice = translated("Move the mouse or press a key to stay.")
        return Sign(padlockColor: Palette.caution, headline: headline, details: [advice], notice: notice)
    }

    init(_ message: ScreenMessage, notice: String) {
        switch message {
        case .notLocked(let cause):
            self.init(alarm: translated("The screen is not locked"), [cause], notice: notice)
        case .badSettings(let cause):
            let advice = translated("{} lists all mistakes.", "xlull --check")
            self.init(alarm: translated("The settings of xlull have a mistake"), [cause, advice], notice: notice)
        case .failedClosed(let cause):
            let details = [
                translated("The lock failed. Press a key to try again."),
                translated("Or go to a console with Ctrl+Alt+F3, log in, and run:"),
                "DISPLAY=\(Process.variable("DISPLAY") ?? ":0") xlull --unlock", "", "(\(cause))",
            ]
            self.init(headline: translated("The screen stays shut"), details: details, notice: notice)
        }
    }

    private init(alarm headline: String, _ details: [String], notice: String) {
        self.init(
            isPadlockShut: false, padlockColor: Palette.ink, headline: headline,
            details: details + [translated("Click to dismiss.")], detailColor: Palette.quietInkOnAlarm, notice: notice)
    }

    static func switched(isEnabled: Bool, until end: Instant?) -> Sign {
        guard !isEnabled else { return Sign(headline: translated("Automatic locking is on"), details: []) }
        let limit =
            end.map { translated("Until {}.", clockTime(of: $0)) } ?? translated("Until it is switched on again.")
        return Sign(
            isPadlockShut: false, padlockColor: Palette.caution, headline: translated("Automatic locking is off"),
            details: [limit])
    }

    /// With the date, where the time alone could be taken for today's.
    private static func clockTime(of instant: Instant) -> String {
        let left = instant - .now
        var time = time_t((Clocks.since1970 + left).components.seconds)
        var calendar = tm()
        localtime_r(&time, &calendar)
        var characters = [UInt8](repeating: 0, count: 128)
        let length = strftime(&characters, characters.count, left < .seconds(12 * 3600) ? "%R" : "%x %R", &calendar)
        return String(decoding: characters[..<length], as: UTF8.self)
    }
}
