/// Finds what a mistyped word was meant to be.
enum Spelling {
    /// The most letters of a word that are compared. This is longer than any name, and keeps the comparison cheap for
    /// input of any length.
    private static let comparedLength: Int = 40
    /// The fewest letters in an abbreviation. A shorter prefix would fit too many names.
    private static let shortestAbbreviation: Int = 3
    /// The number of typos that is tolerated in any word. An abbreviation counts as at most this many, so that a closer
    /// spelling wins.
    private static let toleratedSlips: Int = 2
    /// A long word may have more typos: one for each this many letters.
    private static let lettersPerSlip: Int = 3

    /// Returns the choice that `word` is most likely a misspelling of, or nil if no choice is close.
    static func nearest(to word: String, in choices: [String]) -> String? {
        let typed = Array(word.lowercased().scalars.drop { $0 == "-" }.prefix(comparedLength))
        var nearest: String?
        var mostSlips = max(toleratedSlips, typed.count / lettersPerSlip)
        for choice in choices {
            let letters = Array(choice.scalars.drop { $0 == "-" })
            let slips = slips(from: typed, to: letters)
            guard slips <= mostSlips, slips < letters.count else { continue }
            nearest = choice
            mostSlips = slips - 1
        }
        return nearest
    }

    private static func slips(from typed: [Unicode.Scalar], to meant: [Unicode.Scalar]) -> Int {
        let distance = editDistance(typed, meant)
        let isAbbreviation = typed.count >= shortestAbbreviation && meant.starts(with: typed)
        return isAbbreviation ? min(distance, toleratedSlips) : distance
    }

    /// Counts the insertions, deletions, replacements and swaps of adjacent letters that turn one word into the other.
    private static func editDistance(_ left: [Unicode.Scalar], _ right: [Unicode.Scalar]) -> Int {
        var rowBeforeLast: [Int] = []
        var lastRow = Array(0...right.count)
        for row in left.indices {
            var currentRow = [row + 1]
            for column in right.indices {
                let replacement = lastRow[column] + (left[row] == right[column] ? 0 : 1)
                var cost = min(lastRow[column + 1] + 1, currentRow[column] + 1, replacement)
                if row > 0, column > 0 {
                    let isSwap = left[row] == right[column - 1] && left[row - 1] == right[column]
                    if isSwap { cost = min(cost, rowBeforeLast[column - 1] + 1) }
                }
                currentRow.append(cost)
            }
            rowBeforeLast = lastRow
            lastRow = currentRow
        }
        return lastRow[right.count]
    }
}
