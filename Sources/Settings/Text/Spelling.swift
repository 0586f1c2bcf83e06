/// Finds what a mistyped word was meant to be.
enum Spelling {
    /// Longer than any name, and short enough that comparing a line of any length costs little.
    private static let comparedLength: Int = 40
    /// Fewer letters than these are the start of too many names to be an abbreviation.
    private static let shortestAbbreviation: Int = 3
    /// The slips that any word may have. An abbreviation counts as this many, so that a closer spelling wins.
    private static let toleratedSlips: Int = 2
    /// A long word may have more slips: one in so many letters.
    private static let lettersPerSlip: Int = 3

    /// The choice that a word is most likely a slip for.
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

    /// Insertions, deletions, replacements, and swaps of two neighbours.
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
