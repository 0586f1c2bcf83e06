import IdleCore

/// Something wrong in what the user wrote, as one line that names the cause.
package struct UsageError: Error, Equatable, Sendable {
    package var text: String

    package init(_ text: String) {
        self.text = text
    }

    /// For a word that is not one of `choices`. It names the nearest, or else all of a few.
    init(unknown what: String, _ word: String, among choices: [String]) {
        text = "unknown \(what) \(word.quoted)"
        if let nearest = word.nearest(in: choices) {
            text += "; did you mean \(nearest)?"
        } else if choices.count <= 6 {
            text += "; expected one of: \(choices.joined(separator: ", "))"
        }
    }
}

extension String {
    /// For a message.
    var quoted: String { "'\(clipped(to: 80))'" }

    /// The choice that this is most likely a slip for.
    func nearest(in choices: [String]) -> String? {
        let word = Array(lowercased().utf8.drop { $0 == UInt8(ascii: "-") }.prefix(40))
        var best: (choice: String, distance: Int)?
        for choice in choices {
            let letters = Array(choice.utf8.drop { $0 == UInt8(ascii: "-") })
            let isShortened = word.count >= 3 && letters.starts(with: word) && letters != word
            let distance = Swift.min(editDistance(word, letters), isShortened ? 2 : .max)
            if distance < best?.distance ?? Swift.max(2, word.count / 3) + 1, distance < letters.count {
                best = (choice, distance)
            }
        }
        return best?.choice
    }
}

/// Insertions, deletions, replacements, and swaps of two neighbours.
private func editDistance(_ left: [UInt8], _ right: [UInt8]) -> Int {
    var beforeLast: [Int] = []
    var last = Array(0...right.count)
    for row in left.indices {
        var current = [row + 1]
        for column in right.indices {
            var cost = min(
                last[column + 1] + 1, current[column] + 1, last[column] + (left[row] == right[column] ? 0 : 1))
            if row > 0, column > 0, left[row] == right[column - 1], left[row - 1] == right[column] {
                cost = min(cost, beforeLast[column - 1] + 1)
            }
            current.append(cost)
        }
        (beforeLast, last) = (last, current)
    }
    return last[right.count]
}
