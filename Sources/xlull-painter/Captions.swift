import CX11
import Desktop
import IdleCore

/// The text on covers, which are the daemon's windows.
final class Captions {
    private struct Caption {
        /// The window that the cover hides. A cover may be far larger.
        let window: WindowID
        let text: String
    }

    private let connection: XConnection
    private let typesetter: Typesetter
    private var byCover: [WindowID: Caption] = [:]
    private var coversByWindow: [WindowID: Set<WindowID>] = [:]
    private var staleCovers: Set<WindowID> = []

    init(_ connection: XConnection, _ typesetter: Typesetter) {
        self.connection = connection
        self.typesetter = typesetter
    }

    func set(_ text: String, on cover: WindowID, over window: WindowID) {
        XSelectInput(connection.display, Window(cover), ExposureMask | StructureNotifyMask)
        XSelectInput(connection.display, Window(window), StructureNotifyMask)
        byCover[cover] = Caption(window: window, text: text)
        coversByWindow[window, default: []].insert(cover)
        staleCovers.insert(cover)
    }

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

    /// Returns whether there were any.
    func drawStale() -> Bool {
        let covers = staleCovers
        staleCovers = []
        for cover in covers {
            guard let caption = byCover[cover], let size = connection.size(of: caption.window) else { continue }
            // A narrow window needs its room for whole words.
            let margin = min(typesetter.margin, size.width / 20)
            let paragraph = typesetter.layOut(caption.text, within: size.width - 2 * margin)
            typesetter.draw(paragraph, on: Window(cover), width: size.width, height: size.height)
        }
        return !covers.isEmpty
    }
}
