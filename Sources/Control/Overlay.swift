import IdleCore

/// What the daemon asks the painter to show, and its form as a line between the two.
package enum Overlay: Equatable, Sendable {
    /// Text on a cover, in the middle of the window that it hides.
    case caption(cover: WindowID, window: WindowID, text: String)
    /// The countdown to the lock.
    case banner(until: Instant)
    case windowWarning(WindowWarning)
    case message(ScreenMessage)

    /// The one line that the painter ever sends back: the message has been clicked away.
    package static let dismissal: String = "dismissed"

    /// In bytes. More would not be read on a screen.
    private static let textLimit = 600

    package init?(line: String) {
        let fields = line.split(separator: "\t", omittingEmptySubsequences: false).map(String.init)
        switch (fields.first, fields.count) {
        case ("caption", 4):
            guard let cover = WindowID(fields[1]), let window = WindowID(fields[2]) else { return nil }
            self = .caption(cover: cover, window: window, text: fields[3])
        case ("banner", 2):
            guard let milliseconds = Int(fields[1]) else { return nil }
            self = .banner(until: Instant(sinceBoot: .milliseconds(milliseconds)))
        case ("window-warning", 3):
            guard let window = WindowID(fields[1]), let milliseconds = Int(fields[2]) else { return nil }
            self = .windowWarning(WindowWarning(window: window, end: Instant(sinceBoot: .milliseconds(milliseconds))))
        case ("message", 2):
            self = .message(.alarm(fields[1]))
        case ("failed-closed", 2):
            self = .message(.failedClosed(fields[1]))
        default:
            return nil
        }
    }

    /// With its newline.
    package var line: String {
        switch self {
        case .caption(let cover, let window, let text): "caption\t\(cover)\t\(window)\t\(Self.field(text))\n"
        case .banner(let end): "banner\t\(end.sinceBoot.wholeMilliseconds)\n"
        case .windowWarning(let warning):
            "window-warning\t\(warning.window)\t\(warning.end.sinceBoot.wholeMilliseconds)\n"
        case .message(.alarm(let text)): "message\t\(Self.field(text))\n"
        case .message(.failedClosed(let text)): "failed-closed\t\(Self.field(text))\n"
        }
    }

    private static func field(_ text: String) -> String {
        text.printable.clipped(to: textLimit)
    }
}
