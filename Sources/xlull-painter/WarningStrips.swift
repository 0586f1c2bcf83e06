import CX11
import Desktop
import IdleCore

/// A countdown along the top of each window that is about to be cleared. A strip is a child of its window, so it moves
/// with the window and is destroyed with it. A strip lets all input through.
final class WarningStrips {
    private struct Strip {
        let id: Window
        let warning: WindowWarning
        let notice: String
        /// The sign that is currently drawn, or nil if the strip needs to be drawn again.
        var sign: Sign?
    }

    private let connection: XConnection
    private let typesetter: Typesetter
    private var byWindow: [WindowID: Strip] = [:]
    private var windowsByStrip: [Window: WindowID] = [:]

    init(_ connection: XConnection, _ typesetter: Typesetter) {
        self.connection = connection
        self.typesetter = typesetter
    }

    func add(_ warning: WindowWarning, notice: String) {
        guard let depth = connection.depth(of: warning.window) else { return }
        let strip = connection.makePanel(in: warning.window, depth: depth, size: 1)
        connection.nameOverlay(strip, title: "xlull window warning")
        connection.makeTransparentToInput(strip)
        XSelectInput(connection.display, strip, ExposureMask)
        XSelectInput(connection.display, Window(warning.window), StructureNotifyMask)
        byWindow[warning.window] = Strip(id: strip, warning: warning, notice: notice)
        windowsByStrip[strip] = warning.window
    }

    func notice(_ event: XEvent) {
        guard event.type == Expose || event.type == ConfigureNotify else { return }
        byWindow[windowsByStrip[event.xany.window] ?? WindowID(event.xany.window)]?.sign = nil
    }

    /// The next time at which the number in any strip changes.
    var deadline: Instant? { byWindow.values.compactMap { SecondsLeft(until: $0.warning.end).nextChange }.min() }

    /// Redraws the strips that are out of date. Returns true if there were any.
    func drawStale() -> Bool {
        var hasDrawn = false
        for (window, strip) in byWindow {
            let sign = Sign(strip.warning, notice: strip.notice)
            guard sign != strip.sign else { continue }
            byWindow[window]?.sign = sign
            draw(sign, on: strip.id, in: window)
            hasDrawn = true
        }
        return hasDrawn
    }

    private func draw(_ sign: Sign, on strip: Window, in window: WindowID) {
        guard let (width, windowHeight) = connection.size(of: window) else { return }
        var card = Card(row: sign, within: width - typesetter.line, typesetter)
        var height = card.height + typesetter.line
        // The user can still be working in the window, so a small window gets a low strip with little more than the
        // headline.
        if height > windowHeight / 3 {
            height = min(2 * typesetter.line, windowHeight)
            card = Card(column: sign, width: width, height: height, typesetter)
        }
        XResizeWindow(connection.display, strip, UInt32(width), UInt32(height))
        XMapRaised(connection.display, strip)
        typesetter.draw(card, on: strip, width: width, height: height)
    }
}
