import Foundation
import IdleCore
import TestSupport
import Testing

@testable import Settings

struct FileTests {
    private static let clean = """
        timeout = 5m
        on-sleep = count
        require-lock = yes
        locker = i3lock -c '#202020' --text=a#b
        audit-log = /home/u/audit.log
        [protect records]
        title = Müller's Room # 4 = *
        [step dim]
        after = 4m
        run = dim

        """

    private static func settings(_ bytes: [UInt8]) throws -> Configuration {
        let environment = FakeEnvironment()
        environment.files[FakeEnvironment.userFile] = .contents(bytes, isRootsAlone: false)
        return try environment.settings()
    }

    @Test func hashesAndEqualsSignsInsideValuesAreKept() throws {
        let settings = try FakeEnvironment(user: Self.clean).settings()
        #expect(settings.problems.isEmpty)
        #expect(settings.timeout == .seconds(300))
        #expect(settings.locker == .shell("i3lock -c '#202020' --text=a#b"))
        #expect(settings.rules.first?.matches == [.title(Glob("Müller's Room # 4 = *"))])
    }

    @Test(arguments: [
        ("\n", "\r\n"), ("\n", "\r"), ("\n", "\n\n  \t"), (" = 5m", "\t=\t5m"), (" = 5m", "\u{a0}=\u{a0}5m"),
        ("timeout", "\u{feff}Timeout"), ("on-sleep", "ON_SLEEP"), ("on-sleep", "On Sleep"), ("timeout", "--timeout"),
        ("timeout =", "timeout:"), ("timeout =", "timeout"), ("5m", "\"5 Minutes\""), ("5m", "“5m”"),
        ("count", "'Count'"),
        ("5m", "5m#short"), ("5m", "5m ; short"), (" = yes", ""), ("yes", "True"), ("run = dim\n", "run = dim"),
        ("run = dim", "run = \"dim\"  # don't"), ("a#b", "a#b # blue"), ("/home/u", "~"), ("= *", "= * # the records"),
        ("[protect records]", "[ Protect \"records\" ] # x"), ("[step dim]", "; x\n# y\n[STEP dim]"),
    ])
    func aFileAsPeopleTypeItReadsLikeACleanOne(clean: String, typed: String) throws {
        let text = Self.clean.replacingOccurrences(of: clean, with: typed)
        try #require(text != Self.clean)
        #expect(try Self.settings(Array(text.utf8)) == Self.settings(Array(Self.clean.utf8)))
    }

    @Test(arguments: [String.Encoding.utf16, .utf16LittleEndian, .utf16BigEndian, .isoLatin1])
    func andAsEditorsEncodeIt(_ encoding: String.Encoding) throws {
        let data = try #require(Self.clean.data(using: encoding))
        #expect(try Self.settings(Array(data)) == Self.settings(Array(Self.clean.utf8)))
    }

    @Test func allProblemsAreReportedInOrderAndTheRestIsInForce() throws {
        let text =
            "grace = 5\ntimout = 1m\ntimeout = 2m\n[protec a]\ntimeout = 9h\n[protect b]\nclass = x\ntitel = y\nlocker = z\n[step]"
        let settings = try FakeEnvironment(user: text).settings()
        let expected = [
            ":1: grace: '5' needs a unit", ":2: unknown key 'timout'; did you mean timeout?",
            ":4: unknown section 'protec'; did you mean protect?", ":8: unknown key 'titel'; did you mean title?",
            ":9: locker is not a key of this section", ":10: this [step] section needs both after and run",
        ]
        #expect(settings.problems.count == expected.count)
        for (problem, start) in zip(settings.problems, expected) {
            #expect(problem.hasPrefix(FakeEnvironment.userFile + start))
        }
        #expect(settings.timeout == .seconds(120))
        #expect(settings.rules.map(\.name) == ["b"])
    }

    @Test func laterWins() throws {
        let environment = FakeEnvironment(user: "grace = 2s\nwarn = 2s\n[protect a]\nclass = mine")
        environment.variables["XDG_CONFIG_DIRS"] = "/first:/second"
        environment["/second/xlull/xlull.conf"] = "timeout = 9m\nkeep-notifier = yes"
        environment["/first/xlull/xlull.conf"] = "timeout = 1m\ngrace = 1s\n[protect a]\nclass = theirs"
        let settings = try environment.settings("--warn 3s")
        #expect(settings.timeout == .seconds(60))
        #expect(settings.grace == .seconds(2))
        #expect(settings.warn == .seconds(3))
        #expect(settings.keepNotifier)
        #expect(settings.rules.map(\.matches) == [[.className(Glob("mine"))]])
        #expect(try environment.settings("--config /none").problems == ["/none does not exist"])
    }

    @Test func whatCheckPrintsReadsBackAsTheSameSettings() throws {
        let environment = FakeEnvironment(user: Self.clean)
        let flags = [
            "-time", "7", "-killer", "'a # b' c", "--protect", "title=a # b", "--not-when", "\"x\"", "--corners",
            "+-00",
        ]
        let first = try environment.resolve(["xlull"] + flags)
        var again = try FakeEnvironment(user: first.listing.joined(separator: "\n")).settings()
        again.policy.source = ""
        #expect(again == first.configuration)
    }

    @Test(arguments: [
        ("title =\u{301}x", "\u{301}x"), ("title = \"\u{301}x\"", "\u{301}x"), ("#\u{301} x\r\ntitle = y\r\n", "y"),
    ])
    func aCombiningMarkHidesNoSeparatorOrQuote(lines: String, title: String) throws {
        let settings = try FakeEnvironment(user: "[protect]\r\n" + lines).settings()
        #expect(settings.problems == [])
        #expect(settings.rules.map(\.matches) == [[.title(Glob(title))]])
    }

    @Test func everyLineOfARepeatedKeyCountsInItsOrder() throws {
        let names = (1...2000).map { "a\($0)" }
        let text = names.map { "protect = \($0)\nnot-when = \($0)\nignore-device = \($0)\nstep = 1m \($0)\n" }.joined()
        let settings = try FakeEnvironment(policy: text).settings()
        #expect(settings.rules.map(\.name) == names)
        #expect(settings.notWhen.map(\.text) == names)
        #expect(settings.ignoredDevices.map(\.text) == names)
        #expect(settings.steps.map(\.run.text) == names)
    }

    @Test func aMissingLockerIsTheLastProblem() throws {
        let environment = FakeEnvironment(user: "grace = soon")
        let withLocker = try environment.resolve(["xlull"])
        #expect(withLocker.problems.count == 1)
        #expect(withLocker.problems == withLocker.configuration.problems)
        environment.programs = []
        let without = try environment.resolve(["xlull"])
        let missingLocker = try #require(without.missingLocker)
        #expect(without.problems == withLocker.problems + [missingLocker.text])
    }

    @Test func aMangledFileNeverStopsTheDaemonOrGivesImpossibleTimes() throws {
        var random = Seeded(4)
        for _ in 0..<1000 {
            let settings = try Self.settings(random.mangle("warn = 4m\n" + Self.clean))
            #expect(settings.timeout >= .milliseconds(100))
            #expect(settings.warn <= settings.timeout)
            #expect(settings.rules.allSatisfy { !$0.matches.isEmpty })
        }
    }
}
