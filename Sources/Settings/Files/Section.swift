import IdleCore

/// A `[protect]` or `[step]` section.
struct Section: Equatable {
    enum Kind: String, CaseIterable {
        case protect, step

        var keys: [Key] {
            switch self {
            case .protect: SectionKey<Rule>.all.map { $0.key }
            case .step: SectionKey<StepFields>.all.map { $0.key }
            }
        }
    }

    let kind: Kind
    let name: String
    let origin: Origin
    var assignments: [Assignment] = []

    /// Reads a line like `[protect records]`.
    init(header line: String, origin: Origin) throws(UsageError) {
        let afterBracket = line.scalars.dropFirst()
        guard let end = Self.closingBracket(in: afterBracket) else {
            throw UsageError("this section's name must end with ]")
        }
        var inside = String(afterBracket[..<end]).trimmed.scalars
        let word = inside.take { $0.isASCIILetter }
        guard let kind = Kind(rawValue: word.lowercased()) else {
            throw UsageError(unknown: "section", word, among: Kind.allCases.map { $0.rawValue })
        }
        self.kind = kind
        self.name = String(inside.drop { $0.isBlank || $0.isOne(of: ":.") }).unquoted
        self.origin = origin
    }

    /// Finds the `]` that ends a section header. A name may itself contain `]` or `#`, so the header ends at the first
    /// `]` that is followed by a comment or by nothing.
    private static func closingBracket(in text: Scalars) -> Scalars.Index? {
        text.indices.first { index in
            guard text[index] == "]" else { return false }
            let next = text[index...].dropFirst().first { !$0.isBlank }
            return next?.isOne(of: "#;") ?? true
        }
    }
}
