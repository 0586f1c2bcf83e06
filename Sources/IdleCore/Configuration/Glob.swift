/// A shell pattern (`*`, `?`, `[a-z]`, `[!a-z]`, and `\` to take the next character literally) that ignores letter case.
package struct Glob: Equatable, Sendable {
    package let text: String

    package init(_ text: String) {
        self.text = text
    }

    /// Takes time in proportion to the two lengths multiplied, at worst: only the last `*` is ever tried again.
    package func matches(_ subject: String) -> Bool {
        let pattern = Self.folded(text)
        let subject = Self.folded(subject)
        var (place, position) = (0, 0)
        var retry: (place: Int, position: Int)?
        while position < subject.count {
            if place < pattern.count, pattern[place] == "*" {
                place += 1
                retry = (place, position)
            } else if let next = Self.advance(pattern, from: place, over: subject[position]) {
                (place, position) = (next, position + 1)
            } else if let last = retry {
                (place, position) = (last.place, last.position + 1)
                retry = (place, position)
            } else {
                return false
            }
        }
        return pattern[place...].allSatisfy { $0 == "*" }
    }

    /// Where the pattern goes on, if its item at `place` accepts `scalar`.
    private static func advance(_ pattern: [Unicode.Scalar], from place: Int, over scalar: Unicode.Scalar) -> Int? {
        guard place < pattern.count else { return nil }
        if pattern[place] == "\\", place + 1 < pattern.count {
            return pattern[place + 1] == scalar ? place + 2 : nil
        }
        if pattern[place] == "[", let end = pattern.dropFirst(place + 2).firstIndex(of: "]") {
            return set(pattern[(place + 1)..<end], contains: scalar) ? end + 1 : nil
        }
        return pattern[place] == "?" || pattern[place] == scalar ? place + 1 : nil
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
            if low <= scalar, scalar <= high { return !isNegated }
        }
        return isNegated
    }

    private static func folded(_ text: String) -> [Unicode.Scalar] {
        Array(text.lowercased().unicodeScalars)
    }
}
