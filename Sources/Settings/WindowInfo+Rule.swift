import IdleCore

extension WindowInfo {
    /// The lines of a `[protect]` section that matches this window's class, or nil if the window has no class.
    package var ruleToKeep: [String]? {
        let literal = className.scalars.map { $0.isOne(of: "*?[\\") ? "\\\($0)" : String($0) }.joined()
        guard !literal.trimmed.isEmpty else { return nil }
        let name = className.lowercased().filter { $0.isLetter || $0.isNumber || $0 == "-" }
        return [
            "[protect \(name.isEmpty ? "picked" : name)]", "class = \(ValueText.written(literal, syntax: .pattern))",
        ]
    }
}
