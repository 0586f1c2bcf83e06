import IdleCore

/// A JSON object on one line, built field by field.
package struct JSONObject: Sendable {
    /// The fields in order. Each value is already encoded as JSON.
    private(set) var fields: [(key: String, value: String)] = []

    package init() {}

    package var text: String {
        "{" + fields.map { "\($0.key.jsonQuoted):\($0.value)" }.joined(separator: ",") + "}"
    }

    package mutating func add(_ key: String, _ value: String?) {
        fields.append((key, value?.jsonQuoted ?? "null"))
    }

    package mutating func add(_ key: String, _ value: Int?) {
        fields.append((key, value.map { "\($0)" } ?? "null"))
    }

    package mutating func add(_ key: String, _ value: Duration?) {
        add(key, value?.wholeMilliseconds)
    }

    package mutating func add(_ key: String, _ value: Bool) {
        fields.append((key, value ? "true" : "false"))
    }

    package mutating func add(_ key: String, _ value: JSONObject?) {
        fields.append((key, value?.text ?? "null"))
    }

    package mutating func add(_ key: String, elements: [String]) {
        fields.append((key, "[" + elements.joined(separator: ",") + "]"))
    }

    mutating func append(_ other: JSONObject) {
        fields += other.fields
    }
}

extension String {
    package var jsonQuoted: String {
        var escaped = ""
        for scalar in unicodeScalars {
            if scalar == "\\" || scalar == "\"" { escaped.unicodeScalars.append("\\") }
            escaped.unicodeScalars.append(scalar)
        }
        return "\"" + escaped.printable + "\""
    }

    /// The text made safe for a terminal and for one line of a log. Control characters, and characters that reorder
    /// text, are written as JSON's `\uXXXX` escapes.
    package var printable: String {
        var result = ""
        for scalar in unicodeScalars {
            switch scalar.value {
            case 0..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069:
                result += "\\u" + scalar.value.digits(count: 4, radix: 16)
            default:
                result.unicodeScalars.append(scalar)
            }
        }
        return result
    }

    package var printableLines: [String] {
        unicodeScalars.split(separator: "\n").map { String($0).printable }
    }
}
