import CX11
import Desktop
import IdleCore

/// Draws the signs on covers. The cover windows themselves belong to the daemon.
final class Captions {
    private struct Entry {
        /// The window that the cover hides. A cover may be far larger.
        let window: WindowID
        let sign: Sign
    }

    /// The delay after which a new caption is drawn a second time. Mutter can miss what is drawn just after a cover has
    /// appeared, and then shows the cover without its caption.
    private static let secondCoatDelay: Duration = .milliseconds(300)

    private let connection: XConnection
    private let typesetter: Typesetter
    private var byCover: [WindowID: Entry] = [:]
    private var coversByWindow: [WindowID: Set<WindowID>] = [:]
    private var staleCovers: Set<WindowID> = []
    private var secondCoats: [WindowID: Instant] = [:]
    /// The last layout, which is cached because many covers are alike and laying a sign out takes longer than drawing
    /// it.
    private var last: (sign: Sign, size: (width: Int, height: Int), card: Card)?

    init(_ connection: XConnection, _ typesetter: Typesetter) {
        self.connection = connection
        self.typesetter = typesetter
    }

    func set(_ sign: Sign, on cover: WindowID, over window: WindowID) {
        XSelectInput(connection.display, Window(cover), ExposureMask | StructureNotifyMask)
        XSelectInput(connection.display, Window(window), StructureNotifyMask)
        byCover[cover] = Entry(window: window, sign: sign)
        coversByWindow[window, default: []].insert(cover)
        staleCovers.insert(cover)
        secondCoats[cover] = .now + Self.secondCoatDelay
    }

    var deadline: Instant? { secondCoats.values.min() }

    func notice(_ event: XEvent) {
        let subject = WindowID(truncatingIfNeeded: event.xany.window)
        switch event.type {
        case Expose where byCover[subject] != nil:
            staleCovers.insert(subject)
        case ConfigureNotify:
            staleCovers.formUnion(coversByWindow[subject] ?? [])
        case DestroyNotify:
            if let caption = byCover.removeValue(forKey: subject) { coversByWindow[caption.window]?.remove(subject) }
            coversByWindow[subject] = nil
        default:
            break
        }
    }

    /// Draws the captions that are out of date or due for their second drawing. Returns true if there were any.
    func drawStale() -> Bool {
        let now = Instant.now
        let covers = staleCovers.union(secondCoats.filter { now >= $0.value }.keys)
        staleCovers = []
        secondCoats = secondCoats.filter { now < $0.value }
        for cover in covers {
            guard let caption = byCover[cover], let size = connection.size(of: caption.window) else { continue }
            typesetter.draw(card(for: caption.sign, size), on: Window(cover), width: size.width, height: size.height)
        }
        return !covers.isEmpty
    }

    private func card(for sign: Sign, _ size: (width: Int, height: Int)) -> Card {
        if let last, last.sign == sign, last.size == size { return last.card }
        let card = Card(column: sign, width: size.width, height: size.height, typesetter)
        last = (sign, size, card)
        return card
    }
}
