extension Duration {
    /// The longest that any setting, request or timer may be.
    package static let longestSetting: Duration = .seconds(30 * 86400)

    /// A shorter pause in the input is not worth a line in the log, unless the timeout is shorter still.
    package static let longestUnloggedPause: Duration = .seconds(300)

    package var wholeMilliseconds: Int {
        Int(components.seconds) * 1000 + Int(components.attoseconds / 1_000_000_000_000_000)
    }

    /// The duration as a user would type it: `1h30m`, `45s`, `1s500ms`, `0`.
    package var text: String {
        var left = wholeMilliseconds
        var text = ""
        for (unit, size) in [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)]
        where left >= size {
            text += "\(left / size)\(unit)"
            left %= size
        }
        return text.isEmpty ? "0" : text
    }
}
