import Foundation
import IdleCore
import TestSupport
import Testing

@testable import Settings

/// Catches documentation that has drifted.
struct ManualTests {
    @Test func everyFlagHasAnEntryAndEveryEntryIsAFlag() throws {
        let tags = try Checkout.manual("xlull.1").components(separatedBy: "\n.TP\n").dropFirst().map {
            $0.prefix { $0 != "\n" }
        }
        let documented = tags.flatMap { $0.matches(of: /--([a-z][a-z-]*)/).map { String($0.1) } }
        #expect(documented.sorted() == Flag.all.map(\.name).sorted())
    }

    @Test func everyFindingOfCheckIsListedUnderItsLevel() throws {
        let table = try #require(try Checkout.examples(in: "xlull.7", section: "CHECKING").last)
        let rows = table.split(separator: "\n").map { $0.split(separator: " ").prefix(2).joined(separator: " ") }
        #expect(rows == Finding.ID.allCases.map { "\($0.level.rawValue) \($0.rawValue)" })
    }

    @Test func everyKeyOfASectionIsDocumented() throws {
        let manual = try Checkout.manual("xlull.conf.5")
        for key in Section.Kind.allCases.flatMap(\.keys).map(\.name) {
            #expect(try manual.contains(Regex("\n\\.BR? (.* )?\(key)\\b")), "\(key)")
        }
    }

    @Test func everyCommandLineParses() throws {
        let pages = try ["README.md", "docs/getting-started.md", "docs/switching.md", "docs/administrators.md"].flatMap
        {
            try Checkout.blocks(in: $0, language: "sh")
        }
        let text = (try Checkout.examples(in: "xlull.1", section: "EXAMPLES") + pages).joined(separator: "\n")
        let lines = text.replacingOccurrences(of: "\\\n", with: " ").split(separator: "\n").filter {
            $0.hasPrefix("xlull ")
        }
        #expect(lines.count >= 10)
        for line in lines {
            let words = Array(ValueText.words(in: String(line)).prefix { !["#", "|", ">"].contains($0) })
            #expect(throws: Never.self, "\(line)") { try FakeEnvironment().resolve(words) }
        }
    }

    @Test func everyFileParses() throws {
        let example = try Checkout.text("docs/xlull.conf.example")
        let uncommented = example.replacingOccurrences(of: "\n#(?=[a-z\\[])", with: "\n", options: .regularExpression)
        let files =
            try [example, uncommented, Checkout.examples(in: "xlull.conf.5", section: "DESCRIPTION")[0]]
            + Checkout.examples(in: "xlull.conf.5", section: "POLICY").prefix(1)
            + Checkout.blocks(in: "docs/getting-started.md", language: "conf")
            + Checkout.blocks(in: "docs/administrators.md", language: "conf")
            + Checkout.blocks(in: "docs/recipes.md", language: "conf")
        #expect(files.count >= 5)
        for file in files {
            #expect(try FakeEnvironment(user: file).settings().problems == [])
            #expect(try FakeEnvironment(policy: file).settings().problems == [])
        }
    }
}
