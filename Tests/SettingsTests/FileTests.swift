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
        let host = FakeHost()
        host.files[FakeHost.userFile] = .contents(bytes, isRootsAlone: false)
        return try host.settings()
    }

    @Test func hashesAndEqualsSignsInsideValuesAreKept() throws {
        let settings = try FakeHost(user: Self.clean).settings()
        #expect(settings.problems.isEmpty && settings.timeout == .seconds(300))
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
        let settings = try FakeHost(user: text).settings()
        let expected = [
            ":1: grace: '5' needs a unit", ":2: unknown key 'timout'; did you mean timeout?",
            ":4: unknown section 'protec'; did you mean protect?", ":8: unknown key 'titel'; did you mean title?",
            ":9: locker is not a key of this section", ":10: this [step] section needs both after and run",
        ]
        #expect(settings.problems.count == expected.count)
        for (problem, start) in zip(settings.problems, expected) {
            #expect(problem.hasPrefix(FakeHost.userFile + start))
        }
        #expect(settings.timeout == .seconds(120) && settings.rules.map(\.name) == ["b"])
    }

    @Test func laterWins() throws {
        let host = FakeHost(user: "grace = 2s\nwarn = 2s\n[protect a]\nclass = mine")
        host.variables["XDG_CONFIG_DIRS"] = "/first:/second"
        host["/second/xlull/xlull.conf"] = "timeout = 9m\nkeep-notifier = yes"
        host["/first/xlull/xlull.conf"] = "timeout = 1m\ngrace = 1s\n[protect a]\nclass = theirs"
        let settings = try host.settings("--warn 3s")
        #expect([settings.timeout, settings.grace, settings.warn] == [.seconds(60), .seconds(2), .seconds(3)])
        #expect(settings.keepNotifier && settings.rules.map(\.matches) == [[.className(Glob("mine"))]])
        #expect(try host.settings("--config /none").problems == ["/none does not exist"])
    }

    @Test func whatCheckPrintsReadsBackAsTheSameSettings() throws {
        let host = FakeHost(user: Self.clean)
        let flags = [
            "-time", "7", "-killer", "'a # b' c", "--protect", "title=a # b", "--not-when", "\"x\"", "--corners",
            "+-00",
        ]
        let first = try host.resolve(["xlull"] + flags)
        var again = try FakeHost(user: first.listing.joined(separator: "\n")).settings()
        again.policy.source = ""
        #expect(again == first.configuration)
    }

    @Test func aMangledFileNeverStopsTheDaemonOrGivesImpossibleTimes() throws {
        var random = Seeded(4)
        for _ in 0..<1000 {
            let settings = try Self.settings(random.mangle("warn = 4m\n" + Self.clean))
            #expect(settings.timeout >= .milliseconds(100) && settings.warn <= settings.timeout)
            #expect(settings.rules.allSatisfy { !$0.matches.isEmpty })
        }
    }
}
