import IdleCore
import Testing

@testable import Settings

/// Patterns and titles that differ only in the kind of a space.
struct SpaceTests {
    private static let spaces = [" ", "\u{a0}", "\u{202f}", "\u{2009}", "\u{3000}"]

    @Test(arguments: spaces, spaces)
    func aRuleMatchesWhicheverSpaceEitherHas(inPattern: String, inTitle: String) throws {
        var window = WindowInfo(id: 1)
        window.title = "Dossier\(inTitle): 7"
        let fromFile = try FakeEnvironment(user: "[protect]\ntitle = Dossier\(inPattern):*").settings()
        #expect(fromFile.rules(for: window).count == 1)
        let fromFlag = try FakeEnvironment().settings("--protect 'title=Dossier\(inPattern):*'")
        #expect(fromFlag.rules(for: window).count == 1)
    }

    @Test(arguments: [
        ("a\\ b", "a\u{a0}b", true), ("a[ _]b", "a\u{202f}b", true), ("a[\u{a0}_]b", "a b", true),
        ("a[! ]b", "a\u{a0}b", false), ("a[ -~]b", "a\u{a0}b", true), ("a[\u{a0}-ÿ]b", "axb", false),
        ("a b", "a\tb", false), ("a b", "ab", false), ("a\u{a0}b", "a_b", false),
    ])
    func soDoEscapesAndSetsAndNothingElseIsASpace(pattern: String, subject: String, matches: Bool) {
        #expect(Glob(pattern).matches(subject) == matches)
    }

    @Test func aPastedNoBreakSpaceStillPartsACommandsWords() throws {
        #expect(try FakeEnvironment(user: "locker\u{a0}= i3lock\u{a0}-n").settings().locker == .shell("i3lock -n"))
    }
}
