import IdleCore

/// Detects rules that can match no window. Two lines of one kind, such as two `class` lines, read like "either", but a
/// window has to match both.
extension Rule {
    /// A finding if no window can satisfy all of the rule's patterns together, or else nil.
    var contradiction: Finding? {
        let rivals = matches.filter { match in matches.contains(where: match.excludes) }
        let areAlternativesExcluded = alternatives.allSatisfy { match in matches.contains(where: match.excludes) }
        let excluding = areAlternativesExcluded ? matches.filter { alternatives.contains(where: $0.excludes) } : []
        let culprits = rivals.isEmpty ? excluding : rivals
        guard !culprits.isEmpty else { return mistakenList }
        let lines = culprits.map { "any = \($0.written)".quoted }.joined(separator: " and ")
        let exception = culprits.allSatisfy { $0.kind == nil } ? ", unless one is a class and one an instance" : ""
        // Rewriting the conflicting lines as `any` lines would mix them with the rule's existing alternatives.
        let isChoiceTaken = !rivals.isEmpty && !alternatives.isEmpty
        let advice = isChoiceTaken ? "give each a section of its own" : "write \(lines) in their place"
        return Finding(
            .ruleMatchesNothing,
            "[protect \(name)] protects nothing, since no window has all of its patterns\(exception)",
            fix: "To protect a window that has any of them, \(advice)")
    }

    /// A finding if a pattern looks like a list of several programs, or else nil. Title patterns are exempt, because
    /// titles can contain commas and vertical bars, while classes do not.
    private var mistakenList: Finding? {
        let lists = ["*,*", "*|*", "* class=*"].map(Glob.init)
        let list = (matches + alternatives).first { match in
            match.kind != .title && lists.contains { $0.matches(match.valueText) }
        }
        return list.map {
            Finding(
                .ruleMatchesNothing, "[protect \(name)] has \($0.valueText.quoted) as one pattern",
                fix: "Write an 'any' line for each program")
        }
    }
}

extension Match {
    fileprivate func excludes(_ other: Match) -> Bool {
        guard kind == other.kind, self != other else { return false }
        return kind == .pid || kind == .id || Glob(valueText).excludes(Glob(other.valueText))
    }
}

extension Glob {
    /// True only if no text matches both globs. If both have wildcards, only their literal prefixes and suffixes are
    /// compared.
    fileprivate func excludes(_ other: Glob) -> Bool {
        if start == text { return !other.matches(text) }
        if other.start == other.text { return !matches(other.text) }
        let startsAgree = Glob(start + "*").matches(other.start) || Glob(other.start + "*").matches(start)
        let endsAgree = Glob("*" + end).matches(other.end) || Glob("*" + other.end).matches(end)
        return !startsAgree || !endsAgree
    }

    private var start: String { String(String.UnicodeScalarView(text.unicodeScalars.prefix(while: Self.isPlain))) }

    private var end: String {
        String(String.UnicodeScalarView(text.unicodeScalars.reversed().prefix(while: Self.isPlain).reversed()))
    }

    private static func isPlain(_ scalar: Unicode.Scalar) -> Bool {
        !"*?[]\\".unicodeScalars.contains(scalar)
    }
}
