/// What a status bar shows.
package struct BarLine: Equatable, Sendable {
    package static let noDaemon: String = "not running"

    package let text: String
    /// How long the text stays correct, or nil if the passing of time alone does not change it.
    package let lifetime: Duration?

    package init(_ status: Status) {
        if let word = Self.word(for: status) {
            text = word
            lifetime = nil
            return
        }
        let left = (status.remaining ?? .zero).wholeMilliseconds
        // The time is rounded up to whole minutes or, in the last minute, to whole seconds.
        let step = left > 60_000 ? 60_000 : 1000
        let shown = (left + step - 1) / step * step
        text = shown == 0 ? "0s" : Duration.milliseconds(shown).text
        lifetime = shown == 0 ? nil : .milliseconds(left - (shown - step))
    }

    private static func word(for status: Status) -> String? {
        if status.state == .locked { return "locked" }
        if !status.isEnabled || status.timeout == nil { return "off" }
        let isHeld = status.inhibitors.contains { $0.holds }
        return status.state == .active && isHeld ? "held" : nil
    }
}
