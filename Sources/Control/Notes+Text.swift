import IdleCore

/// Notes are stored as a line of fields for each row, with the key first.
extension Notes {
    package init(text: String) {
        self.init()
        for fields in text.unicodeScalars.split(separator: "\n").map({ Fields.split(String($0)) }) {
            add(fields[0], more: Array(fields.dropFirst()))
        }
    }

    package var text: String {
        rows.map { key, rows in rows.map { Fields.line([key] + $0.words) }.joined() }.joined()
    }
}
