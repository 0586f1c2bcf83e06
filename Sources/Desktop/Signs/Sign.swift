import IdleCore

/// What the daemon asks the painter to show, and its form as a line between the two.
package enum Sign: Equatable {
    case caption(cover: WindowID, window: WindowID, text: String)
    case banner(until: Instant?)
    case message(String?)

    /// The text must have no control characters.
    package var line: String {
        switch self {
        case .caption(let cover, let window, let text): "caption\t\(cover)\t\(window)\t\(text.clipped(to: 400))\n"
        case .banner(let end): "banner\t\(end.map { "\($0.sinceBoot.wholeMilliseconds)" } ?? "")\n"
        case .message(let text): "message\t\(text?.clipped(to: 400) ?? "")\n"
        }
    }

    init?(line: String) {
        let fields = line.parts(by: "\t")
        if fields.count == 4, fields[0] == "caption", let cover = Int(fields[1]), let window = Int(fields[2]) {
            self = .caption(cover: WindowID(clamping: cover), window: WindowID(clamping: window), text: fields[3])
        } else if fields.count == 2, fields[0] == "banner" {
            self = .banner(until: Int(fields[1]).map { Instant(sinceBoot: .milliseconds($0)) })
        } else if fields.count == 2, fields[0] == "message" {
            self = .message(fields[1].isEmpty ? nil : fields[1])
        } else {
            return nil
        }
    }
}
