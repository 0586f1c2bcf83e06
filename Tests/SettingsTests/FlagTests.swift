import IdleCore
import TestSupport
import Testing

@testable import Settings

struct FlagTests {
    private let environment = FakeEnvironment()

    @Test(arguments: [
        ("500ms", 500), ("90s", 90000), ("1.5h", 5_400_000), ("1h30m", 5_400_000), ("5 min", 300_000), ("0", 0),
        ("10 Minutes", 600_000), (".5S", 500), (" 1 hour 2 seconds ", 3_602_000), ("30d", 2_592_000_000),
        ("1.001s", 1001),
    ])
    func durations(text: String, milliseconds: Int) throws {
        #expect(try Duration(parsing: text) == .milliseconds(milliseconds))
    }

    @Test(arguments: [
        ("--timeout 5", "5s for seconds, or 5m for minutes"), ("--timeout 1,5h", "is not a duration"),
        ("--timeout -5m", "is not a duration"), ("--timeout 1h30", "is not a duration"), ("--timeout 0", "100ms"),
        ("--timeout 99999999999999999999d", "30 days"), ("--timeot 5m", "did you mean --timeout?"),
        ("--timeout --grace 5s", "--timeout needs DUR"), ("--warn 11m", "longer than the timeout"),
        ("--protect clas=x", "did you mean class?"), ("--protect pid=x", "not a process id"),
        ("--protect id=0x100000000", "not a window id"), ("--protect title=", "needs a value"),
        ("--on-sleep lok", "did you mean lock?"), ("--corners +", "four of"), ("--step 1m", "needs DUR CMD UNDO"),
        ("--lock --exit", "cannot be used together"), ("--for 5m", "goes with --disable"), ("--json", "goes with"),
        ("--toggle --timeout 5m", "takes no settings"), ("--inhibit film", "needs a program"), ("status", "--status"),
        ("--locker i3lock -n", "--locker 'i3lock -n'"), ("--locker a -- b", "once"), ("--locker=", "needs a command"),
        ("--status=no", "takes no value"), ("--not-when-fullscreen=ani", "did you mean any?"),
    ])
    func aUsageErrorNamesItsCause(line: String, cause: String) {
        #expect(
            environment.complaint(line)?.contains(cause) == true, "it said: \(environment.complaint(line) ?? "nothing")"
        )
    }

    @Test func flagsForRulesServeEveryRuleGivenByAFlag() throws {
        let settings = try environment.settings(
            "--protect Class=a --action=close --protect b* --window-timeout 2m -- slock -v")
        #expect(settings.rules.map(\.matches) == [[.className(Glob("a"))], [.classOrInstance(Glob("b*"))]])
        #expect(settings.rules.map(\.action) == [.close, .close])
        #expect(settings.rules.map(\.timeout) == [.seconds(120), .seconds(120)])
        #expect(settings.locker == .program(["slock", "-v"]))
    }

    @Test(arguments: [
        ("", FullscreenScope.none), ("--not-when-fullscreen", .active), ("--not-when-fullscreen=no", .none),
        ("--not-when-fullscreen=any", .any), ("--not-when-fullscreen ANY --timeout 1m", .any),
        ("--not-when-fullscreen any -time 5", .any), ("--not-when-fullscreen -time 5", .active),
    ])
    func fullscreenIsASwitchWithAThirdValue(line: String, scope: FullscreenScope) throws {
        #expect(try environment.settings(line).notWhenFullscreen == scope)
    }

    @Test(arguments: [
        ("--locker 'light-locker-command -l'", true), ("--locker 'pause; /usr/bin/light-locker-command -l'", true),
        ("--fallback-locker xflock4", true), ("--locker ~/lock --known-locker light-*", true), ("", false),
        ("--locker 'xscreensaver-command --lock'", false),
    ])
    func aResidentLockerThatIsInUseGetsTheService(line: String, getsIt: Bool) throws {
        #expect(try !environment.settings("--locker xflock4").leavesServiceToLocker)
        environment.programs.insert("light-locker")
        #expect(try environment.settings(line).leavesServiceToLocker == getsIt)
    }

    @Test func theDefaultLockerIsAnInstalledOneAndAMissingOneIsWarnedOf() throws {
        #expect(try environment.settings().locker == .program(["i3lock", "-n"]))
        #expect(
            try environment.resolve(["xlull", "--locker", "nolock -x"]).warnings == [
                "the lock command 'nolock' is not installed"
            ])
        #expect(try environment.resolve(["xlull", "--locker", "LANG=C exec nolock"]).warnings.isEmpty)
    }

    @Test(arguments: ["~/no -n", "$HOME/no", "\"$HOME/no\" -n", "~/'no'"])
    func aMissingLockerInTheHomeFolderIsWarnedOf(command: String) throws {
        let warnings = try environment.resolve(["xlull", "--locker", command]).warnings
        #expect(warnings == ["the lock command '/home/u/no' is not installed"])
    }

    @Test func anXScreenSaverThatHasYetToStartIsTheLockerWhereThereIsNoOther() throws {
        environment.programs = ["xscreensaver"]
        #expect(try environment.settings().locker == .desktop)
        environment.programs.insert("i3lock")
        #expect(try environment.settings().desktopLocker == nil)
    }

    @Test func lightLockerIsTheLockerWhereThereIsNoOtherAndKeepsItsName() throws {
        environment.programs = ["light-locker"]
        let settings = try environment.settings()
        #expect(settings.locker == .desktop)
        #expect(settings.desktopLocker?.name == "light-locker")
        #expect(settings.leavesServiceToLocker)
    }

    @Test func aMangledDurationIsRefusedOrReadsBackTheSame() throws {
        let durations = mangled(["1.5h30m", "10 minutes"]).compactMap { try? Duration(parsing: $0) }
        #expect(durations.count > 100)
        for duration in durations {
            #expect(try Duration(parsing: duration.text) == duration)
            #expect(duration <= .seconds(30 * 86400))
        }
    }

    @Test func aMangledMatchIsRefusedOrReadsBackTheSame() throws {
        let matches = mangled(["id=0x1a", "pid=12", "title=[a-z]*"]).compactMap { try? Match(parsing: $0) }
        #expect(matches.count > 1000)
        for match in matches {
            let again = try match.kind.map { try Match($0, value: match.valueText) } ?? Match(parsing: match.valueText)
            #expect(again == match)
        }
    }

    private func mangled(_ texts: [String]) -> [String] {
        var random = Seeded(3)
        return (0..<5000).map { _ in String(decoding: random.mangle(random.pick(texts)), as: UTF8.self) }
    }

    @Test(arguments: [
        ("pgrep -f backup", true), ("/usr/bin/pgrep -af 'my job' >/dev/null", true), ("pgrep --full job", true),
        ("pgrep -x rsync", false), ("pgrep -f '[b]ackup'", false), ("pgrep -f ^backup", false),
        ("pgrep -xf 'my job'", false), ("pgrep -A -f job", false), ("test -f /run/job && pgrep job", false),
    ])
    func aNotWhenCommandThatFindsItsOwnShellGetsAWarning(command: String, isWarned: Bool) throws {
        let warnings = try environment.resolve(["xlull", "--not-when", command]).warnings
        #expect(warnings.contains { $0.contains("always inhibits") } == isWarned)
    }

    @Test func helpFitsTwoScreens() {
        let lines = Help.text.split(separator: "\n", omittingEmptySubsequences: false)
        #expect(lines.count <= 48)
        #expect(lines.filter { $0.count >= 80 } == [])
    }

    @Test func helpExplainsTheMainFlagsFirstAndNamesAllOthers() throws {
        let lists = try #require(Help.text.split(separator: "The main flags").last)
        let named = lists.matches(of: /--([a-z][a-z-]*)/).map { String($0.1) }
        #expect(Array(named.prefix(10)) == Help.mainFlags)
        #expect(Set(named) == Set(Flag.all.map(\.name)))
    }

    @Test func theExamplesOfHelpLeaveAShellNothingToExpand() throws {
        let examples = Help.text.split(separator: "\n").filter { $0.hasPrefix("  xlull ") }
        #expect(!examples.isEmpty)
        for example in examples {
            let outsideQuotes = example.replacing(/'[^']*'|"[^"]*"/, with: "")
            #expect(outsideQuotes.filter { "*?[".contains($0) } == "", "\(example)")
            #expect(throws: Never.self) { try environment.resolve(ValueText.words(in: String(example))) }
        }
    }

    @Test(arguments: Flag.all.filter { $0.meaning == .request }.map(\.name))
    func aRequestsFlagSendsIt(name: String) throws {
        let request = try #require(Request(word: name))
        #expect(try Invocation(arguments: ["xlull", "--" + name]).action == .request(request))
    }
}
