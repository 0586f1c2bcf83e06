/// Something to run. Facts reach it in the environment, never in its text.
package enum Command: Equatable, Sendable {
    /// A line for `/bin/sh -c`.
    case shell(String)
    /// The same, but from the system's policy: it gets the system's PATH, and not one that the user chose.
    case system(String)
    /// A program and its arguments, with no shell.
    case program([String])

    /// The command as a line for a shell, which is how messages show it.
    package var text: String {
        switch self {
        case .shell(let line), .system(let line): line
        case .program(let words): words.map { $0.shellQuoted }.joined(separator: " ")
        }
    }

    /// The program that it starts with, or nil where only a shell could tell.
    package var firstWord: String? {
        switch self {
        case .program(let words):
            return words.first
        case .shell(let line), .system(let line):
            let word = line.utf8.drop { $0 <= 0x20 }.prefix { $0 > 0x20 && !";&|".utf8.contains($0) }
            let isPlain = !word.isEmpty && !word.contains { "\"'\\$`=(){}<>*?~!#[".utf8.contains($0) }
            return isPlain ? String(decoding: word, as: UTF8.self) : nil
        }
    }
}
