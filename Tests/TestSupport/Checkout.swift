import Foundation

/// The project's own files.
package enum Checkout {
    package static let root: String = #filePath.split(separator: "/").dropLast(3).map { "/" + $0 }.joined()

    package static func text(_ path: String) throws -> String {
        try String(contentsOfFile: "\(root)/\(path)", encoding: .utf8)
    }

    /// A man page's source with its escapes undone.
    package static func manual(_ name: String) throws -> String {
        try [("\\-", "-"), ("\\(aq", "'"), ("\\&", ""), ("\\e", "\\")].reduce(text("man/\(name)")) {
            $0.replacingOccurrences(of: $1.0, with: $1.1)
        }
    }

    /// Returns the preformatted blocks of one section of a man page.
    package static func examples(in name: String, section: String) throws -> [String] {
        let part = try manual(name).components(separatedBy: "\n.SH ").first { $0.hasPrefix(section + "\n") } ?? ""
        return part.components(separatedBy: "\n.nf\n").dropFirst().map { $0.components(separatedBy: "\n.fi")[0] }
    }

    /// The fenced blocks of a Markdown page that are marked with a language.
    package static func blocks(in path: String, language: String) throws -> [String] {
        try text(path).components(separatedBy: "```\(language)\n").dropFirst().map {
            $0.components(separatedBy: "```")[0]
        }
    }
}
