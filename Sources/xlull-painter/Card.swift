import Desktop

/// A sign that has been laid out: its parts, and their places in pixels.
struct Card {
    struct Part {
        enum Content {
            case text(Typesetter.Paragraph)
            case padlock(Padlock)
        }

        let content: Content
        let color: UInt
        let width: Int
        var x = 0
        var y = 0
    }

    /// How much of a sign is shown: the padlock and all the text, only the text, or only the headline.
    private enum Extent {
        case whole, text, headline
    }

    /// The greatest width of a line of text, as a multiple of the line height. Longer lines are hard to read.
    private static let longestLine = 30.0
    private static let headlinePoints = 13.0

    private(set) var parts: [Part] = []
    private(set) var width = 0
    private(set) var height = 0

    private init() {}

    /// Lays out a sign with the padlock beside the text, as for a banner.
    init(row sign: Sign, within room: Int, _ typesetter: Typesetter) {
        let line = typesetter.line
        let hasPadlock = room >= 12 * line
        let padlock = Padlock(size: line * 7 / 4, isShut: sign.isPadlockShut)
        let indent = hasPadlock ? padlock.size + line * 3 / 4 : 0
        addText(of: sign, .text, scale: 1, isCentred: false, within: room - indent, typesetter)
        guard hasPadlock else { return }
        let spare = max(padlock.size - height, 0)
        for index in parts.indices {
            parts[index].x += indent
            parts[index].y += spare / 2
        }
        width += indent
        height += spare
        parts.append(
            Part(
                content: .padlock(padlock), color: sign.padlockColor, width: padlock.size,
                y: (height - padlock.size) / 2))
    }

    /// Lays out a sign with the padlock above the text, as large as suits the area. A small area shows less of the
    /// sign.
    init(column sign: Sign, width: Int, height: Int, _ typesetter: Typesetter) {
        // The first layout that fits is used. `share` is the fraction of the area's height that a layout may take.
        let choices: [(extent: Extent, scale: Double, share: Double)] = [
            (.whole, 1.4, 0.4), (.whole, 1.15, 0.5), (.whole, 1, 0.85), (.text, 0.85, 0.95), (.text, 0.7, 1),
            (.headline, 0.8, 1),
        ]
        let room = width - 2 * min(typesetter.line, width / 20)
        for (extent, scale, share) in choices {
            self.init(column: sign, extent, scale: scale, within: room, typesetter)
            if self.width <= room, Double(self.height) <= share * Double(height) { return }
        }
        self.init()
        add(Padlock(size: max(min(min(width, height) * 3 / 5, 3 * typesetter.line), 1), isShut: true), of: sign)
    }

    private init(column sign: Sign, _ extent: Extent, scale: Double, within room: Int, _ typesetter: Typesetter) {
        let line = Double(typesetter.line) * scale
        if extent == .whole {
            add(Padlock(size: Int(line * 2.75), isShut: sign.isPadlockShut), of: sign)
            height += Int(line * 0.9)
        }
        addText(of: sign, extent, scale: scale, isCentred: true, within: room, typesetter)
        for index in parts.indices { parts[index].x = (width - parts[index].width) / 2 }
    }

    private mutating func add(_ padlock: Padlock, of sign: Sign) {
        add(.padlock(padlock), color: sign.padlockColor, width: padlock.size, height: padlock.size)
    }

    private mutating func add(_ content: Part.Content, color: UInt, width: Int, height: Int) {
        parts.append(Part(content: content, color: color, width: width, y: self.height))
        self.width = max(self.width, width)
        self.height += height
    }

    private mutating func addText(
        of sign: Sign, _ extent: Extent, scale: Double, isCentred: Bool, within room: Int, _ typesetter: Typesetter
    ) {
        let line = Double(typesetter.line) * scale
        func add(_ text: String, _ style: Typesetter.Style, color: UInt, gap: Double) {
            let paragraph = typesetter.layOut(text, in: style, within: min(room, Int(Self.longestLine * line)))
            height += Int(gap * line)
            self.add(.text(paragraph), color: color, width: paragraph.width, height: paragraph.height)
        }
        // In a column the headline never breaks inside a word. A long word makes the card too wide instead, so that a
        // smaller layout is chosen.
        let bold = Typesetter.Style(
            points: Self.headlinePoints * scale, isBold: true, isCentred: isCentred, breaksWords: !isCentred)
        let plain = Typesetter.Style(
            points: Typesetter.usualPoints * min(scale, 1 + (scale - 1) / 2), isCentred: isCentred)
        add(sign.headline, bold, color: Palette.ink, gap: 0)
        guard extent != .headline else { return }
        for detail in sign.details { add(detail, plain, color: sign.detailColor, gap: 0.25) }
        if !sign.notice.isEmpty { add(sign.notice, plain, color: Palette.ink, gap: isCentred ? 1 : 0.4) }
    }
}
