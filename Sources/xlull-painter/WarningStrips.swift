import CX11
import Desktop
import IdleCore

/// A countdown along the top of each window that is about to be cleared. A strip is a child of its window, so it moves
/// and goes with it. It lets all input through.
final class WarningStrips {
    private struct Strip {
        let id: Window
        let end: Instant
        var text = ""
    }

    private let connection: XConnection
    private let typesetter: Typesetter
    private var byWindow: [WindowID: Strip] = [:]
    private var windowsByStrip: [Window: WindowID] = [:]

    init(_ connection: XConnection, _ typesetter: Typesetter) {
        self.connection = connection
        self.typesetter = typesetter
    }

    func add(_ warning: WindowWarning) {
        guard let depth = connection.depth(of: warning.window) else { return }
        let strip = connection.makePanel(in: warning.window, depth: depth, size: 1)
        connection.nameOverlay(strip, title: "xlull window warning")
        connection.makeTransparentToInput(strip)
        XSelectInput(connection.display, strip, ExposureMask)
        XSelectInput(connection.display, Window(warning.window), StructureNotifyMask)
        byWindow[warning.window] = Strip(id: strip, end: warning.end)
        windowsByStrip[strip] = warning.window
    }

    func notice(_ event: XEvent) {
        guard event.type == Expose || event.type == ConfigureNotify else { return }
        byWindow[windowsByStrip[event.xany.window] ?? WindowID(event.xany.window)]?.text = ""
    }

    /// When a number next changes.
    var deadline: Instant? { byWindow.values.compactMap { SecondsLeft(until: $0.end).nextChange }.min() }

    /// Returns whether there were any.
    func drawStale() -> Bool {
        var hasDrawn = false
        for (window, strip) in byWindow {
            let text = "Hiding in \(SecondsLeft(until: strip.end).count) s. Move the mouse over this window to keep it."
            guard text != strip.text else { continue }
            byWindow[window]?.text = text
            draw(text, on: strip.id, in: window)
            hasDrawn = true
        }
        return hasDrawn
    }

    private func draw(_ text: String, on strip: Window, in window: WindowID) {
        guard let width = connection.size(of: window)?.width else { return }
        let paragraph = typesetter.layOut(text, within: width - typesetter.margin)
        let height = paragraph.height + typesetter.margin
        XResizeWindow(connection.display, strip, UInt32(width), UInt32(height))
        XMapRaised(connection.display, strip)
        typesetter.draw(paragraph, on: strip, width: width, height: height)
    }
}
