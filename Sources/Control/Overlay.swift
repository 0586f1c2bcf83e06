import IdleCore

/// Something that the daemon asks the painter to show. It is sent to the painter as one line of fields.
package enum Overlay: Equatable, Sendable {
    /// The text of the `notice` setting, which the painter adds to the overlays that follow.
    case notice(String)
    /// A caption to draw on a cover, centred on the window that the cover hides.
    case caption(cover: WindowID, window: WindowID, Caption)
    case banner(LockCountdown)
    case windowWarning(WindowWarning)
    case message(ScreenMessage)
    case switched(isEnabled: Bool, until: Instant?)

    /// The only line that the painter ever sends back. It means that the user has dismissed the message with a click.
    package static let dismissal: String = "dismissed"

    /// The most bytes of an error's text that are sent. Nobody would read more on a screen.
    private static let causeLimit = 600

    package init?(line: String) {
        let fields = Fields.split(line)
        switch (fields.first, fields.count) {
        case ("notice", 2):
            self = .notice(fields[1])
        case ("caption", 5):
            guard let cover = WindowID(fields[1]), let window = WindowID(fields[2]),
                let cause = Caption.Cause(rawValue: fields[3]), let remedy = Caption.Remedy(rawValue: fields[4])
            else { return nil }
            self = .caption(cover: cover, window: window, Caption(cause, remedy))
        // After an upgrade the running daemon may still be version 0.2.0, whose lines have fewer fields.
        case ("banner", 3...):
            guard let end = Self.instant(in: fields[2]) else { return nil }
            self = .banner(
                LockCountdown(
                    hidingAt: Self.instant(in: fields[1]), endingAt: end, locks: fields.dropFirst(3).first != "false",
                    closes: fields.dropFirst(4).first == "true"))
        case ("window-warning", 3...):
            guard let window = WindowID(fields[1]), let end = Self.instant(in: fields[2]) else { return nil }
            self = .windowWarning(WindowWarning(window: window, end: end, closes: fields.dropFirst(3).first == "true"))
        case ("not-locked", _), ("failed-closed", _):
            guard let error = LockError(words: Array(fields.dropFirst())) else { return nil }
            self = .message(fields[0] == "not-locked" ? .notLocked(error) : .failedClosed(error))
        case ("bad-settings", 2): self = .message(.badSettings(fields[1]))
        case ("enabled", 2), ("disabled", 2):
            self = .switched(isEnabled: fields[0] == "enabled", until: Self.instant(in: fields[1]))
        default:
            return nil
        }
    }

    /// The overlay as one line, including the newline.
    package var line: String { Fields.line(fields) }

    private var fields: [String] {
        switch self {
        case .notice(let text): ["notice", text]
        case .caption(let cover, let window, let caption):
            ["caption", "\(cover)", "\(window)", caption.cause.rawValue, caption.remedy.rawValue]
        case .banner(let countdown):
            [
                "banner", Self.field(countdown.hidingAt), Self.field(countdown.endingAt), "\(countdown.locks)",
                "\(countdown.closes)",
            ]
        case .windowWarning(let warning):
            ["window-warning", "\(warning.window)", Self.field(warning.end), "\(warning.closes)"]
        case .message(.notLocked(let error)): ["not-locked"] + error.words.map(Self.field)
        case .message(.badSettings(let cause)): ["bad-settings", Self.field(cause)]
        case .message(.failedClosed(let error)): ["failed-closed"] + error.words.map(Self.field)
        case .switched(let isEnabled, let end): [isEnabled ? "enabled" : "disabled", Self.field(end)]
        }
    }

    private static func field(_ cause: String) -> String {
        cause.printable.clipped(to: causeLimit)
    }

    private static func field(_ instant: Instant?) -> String {
        instant.map { "\($0.sinceBoot.wholeMilliseconds)" } ?? ""
    }

    private static func instant(in field: String) -> Instant? {
        Int(field).map { Instant(sinceBoot: .milliseconds($0)) }
    }
}
