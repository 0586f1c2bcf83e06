/// A shell pattern (`*`, `?`, `[a-z]`, `[!a-z]`, and `\` to take the next character literally).
///
/// Matching ignores letter case. It also treats all kinds of space as equal, because nobody can see that a title has a
/// no-break space.
package struct Glob: Equatable, Sendable {
    package let text: String

    package init(_ text: String) {
        self.text = text
    }

    /// How far a match has come in the pattern and in the subject.
    private struct Progress {
        var pattern = 0
        var subject = 0
    }

    /// Returns true if the pattern matches the whole subject. At worst the time is proportional to the product of the
    /// two lengths, because the match backtracks only to the last `*`.
    package func matches(_ subject: String) -> Bool {
        let pattern = Array(text.lowercased().unicodeScalars)
        let subject = Array(subject.lowercased().unicodeScalars)
        var progress = Progress()
        var afterLastStar: Progress?
        while progress.subject < subject.count {
            if progress.pattern < pattern.count, pattern[progress.pattern] == "*" {
                progress.pattern += 1
                afterLastStar = progress
            } else if let next = Self.advance(pattern, from: progress.pattern, over: subject[progress.subject]) {
                progress.pattern = next
                progress.subject += 1
            } else if let retry = afterLastStar {
                progress = retry
                progress.subject += 1
                afterLastStar = progress
            } else {
                return false
            }
        }
        return pattern[progress.pattern...].allSatisfy { $0 == "*" }
    }

    /// Returns the index of the pattern's next item if the item at `index` accepts `scalar`, and otherwise nil.
    private static func advance(_ pattern: [Unicode.Scalar], from index: Int, over scalar: Unicode.Scalar) -> Int? {
        guard index < pattern.count else { return nil }
        if pattern[index] == "\\", index + 1 < pattern.count {
            return areAlike(pattern[index + 1], scalar) ? index + 2 : nil
        }
        if pattern[index] == "[", let end = pattern.dropFirst(index + 2).firstIndex(of: "]") {
            return set(pattern[(index + 1)..<end], contains: scalar) ? end + 1 : nil
        }
        let isAccepted = pattern[index] == "?" || areAlike(pattern[index], scalar)
        return isAccepted ? index + 1 : nil
    }

    private static func set(_ members: ArraySlice<Unicode.Scalar>, contains scalar: Unicode.Scalar) -> Bool {
        let isNegated = members.first == "!" || members.first == "^"
        var rest = members.dropFirst(isNegated ? 1 : 0)
        while let low = rest.popFirst() {
            var high = low
            if rest.count >= 2, rest.first == "-" {
                high = rest[rest.startIndex + 1]
                rest = rest.dropFirst(2)
            }
            if low <= high, range(low...high, contains: scalar) { return !isNegated }
        }
        return isNegated
    }

    /// Returns true if the range accepts `scalar`, treating all spaces as equal. The range's ends are not normalised to
    /// a plain space, because a range that began there would take in all of ASCII.
    private static func range(_ range: ClosedRange<Unicode.Scalar>, contains scalar: Unicode.Scalar) -> Bool {
        if range.contains(scalar) { return true }
        let hasSpace = range.contains(" ") || isSpace(range.lowerBound)
        return hasSpace && isSpace(scalar)
    }

    private static func areAlike(_ left: Unicode.Scalar, _ right: Unicode.Scalar) -> Bool {
        left == right || (isSpace(left) && isSpace(right))
    }

    private static func isSpace(_ scalar: Unicode.Scalar) -> Bool {
        scalar.isASCII ? scalar == " " : scalar.properties.generalCategory == .spaceSeparator
    }
}
