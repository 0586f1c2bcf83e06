import IdleCore
import TestSupport
import Testing

@testable import Settings

struct FlagTests {
    private let host = FakeHost()

    @Test(arguments: [
        ("500ms", 500), ("90s", 90000), ("1.5h", 5_400_000), ("1h30m", 5_400_000), ("5 min", 300_000), ("0", 0),
        ("10 Minutes", 600_000), (".5S", 500), (" 1 hour 2 seconds ", 3_602_000), ("30d", 2_592_000_000),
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
        ("--status=no", "takes no value"),
    ])
    func aMistakeNamesItsCause(line: String, cause: String) {
        #expect(host.complaint(line)?.contains(cause) == true, "it said: \(host.complaint(line) ?? "nothing")")
    }

    @Test func flagsForRulesServeEveryRuleGivenByAFlag() throws {
        let settings = try host.settings(
            "--protect Class=a --action=close --protect b* --window-timeout 2m -- slock -v")
        #expect(settings.rules.map(\.matches) == [[.className(Glob("a"))], [.classOrInstance(Glob("b*"))]])
        #expect(settings.rules.allSatisfy { $0.action == .close && $0.timeout == .seconds(120) })
        #expect(settings.locker == .program(["slock", "-v"]))
    }

    @Test func theDefaultLockerIsAnInstalledOneAndAMissingOneIsWarnedOf() throws {
        #expect(try host.settings().locker == .program(["i3lock", "-n"]))
        #expect(
            try host.resolve(["xlull", "--locker", "nolock -x"]).warnings == [
                "the lock command 'nolock' is not installed"
            ])
        #expect(try host.resolve(["xlull", "--locker", "LANG=C exec nolock"]).warnings.isEmpty)
    }

    @Test func mangledDurationsAndMatchesAreRefusedOrReadBackTheSame() {
        var random = Seeded(3)
        var accepted = 0
        for _ in 0..<5000 {
            if let duration = try? Duration(
                parsing: String(bytes: random.mangle(random.pick(["1.5h30m", "10 minutes"]))))
            {
                #expect((try? Duration(parsing: duration.text)) == duration && duration <= .seconds(30 * 86400))
                accepted += 1
            }
            if let match = try? Match(
                parsing: String(bytes: random.mangle(random.pick(["id=0x1a", "pid=12", "title=[a-z]*"]))))
            {
                let (key, value) = match.written
                #expect((try? key == "match" ? Match(parsing: value) : Match(key: key, value: value)) == match)
                accepted += 1
            }
        }
        #expect(accepted > 1000)
    }
}

struct DialectTests {
    private let host = FakeHost()
    private static let xautolock = "--on-sleep count --keep-notifier "

    @Test(arguments: [
        (
            "-time 10 -locker 'i3lock -c 000000' -detectsleep",
            "--keep-notifier --locker 'i3lock -c 000000' --on-sleep restart"
        ),
        (
            "-time 5 -locker 'dm-tool lock' -notify 30 -notifier \"notify-send 'Locking'\" -corners ----",
            xautolock
                + "--timeout 5m --locker 'dm-tool lock' --warn 30s --notifier \"notify-send 'Locking'\" --corners ----"
        ),
        (
            "-time 15 -locker slock -killtime 25 -killer 'systemctl suspend' -secure",
            xautolock
                + "--timeout 15m --locker slock --logoff-after 25m --logoff 'systemctl suspend' --allow-exit no --allow-disable no"
        ),
        (
            "-time 7.5 -killtime 20 -bell 40 -resetsaver -cornerredelay 9 -noclose -nocloseout -nocloseerr",
            xautolock + "--timeout 450s"
        ),
        ("-killer bye -nowl now", xautolock + "--logoff bye --logoff-after 20m --now-locker now"),
        ("-cornerdelay 2 -cornersize 5 --protect emr", xautolock + "--corner-delay 2s --corner-size 5 --protect emr"),
        ("--transfer-sleep-lock -- i3lock --nofork", "--timeout xset -- i3lock --nofork"),
        ("-n dimmer -l -- xsecurelock", "--timeout xset --notifier dimmer -- xsecurelock"),
        ("--notifier=dimmer i3lock -n", "--timeout xset --notifier dimmer -- i3lock -n"),
        ("-lq -s c2 --ignore-sleep slock", "--timeout xset --session c2 --on-sleep restart -- slock"),
    ])
    func aLineMeansTheSameAsOurOwn(theirs: String, ours: String) throws {
        #expect(try host.settings(theirs) == host.settings(ours))
    }

    @Test(arguments: [
        ("-disable", Request.disable(for: nil)), ("-enable", .enable), ("-toggle", .toggle), ("-exit", .exit),
        ("-locknow", .lock), ("-unlocknow", .unlock), ("-restart", .reload),
    ])
    func messagesBecomeRequests(flag: String, request: Request) throws {
        #expect(try Invocation(arguments: ["xautolock", flag]).action == .request(request))
    }

    @Test func theProgramsNameChoosesTheDialect() throws {
        #expect(try host.resolve(["/bin/xss-lock", "i3lock"]).configuration.followsServer)
        #expect(try host.resolve(["/bin/xautolock"]).configuration.onSleep == .count)
        let bare = try host.resolve(["xlull", "--", "i3lock"])
        #expect(!bare.configuration.followsServer)
        #expect(bare.note(onServerTimeout: .seconds(600)) == nil && bare.note(onServerTimeout: .seconds(300)) != nil)
    }

    @Test func whatHasNoCounterpartGetsANoticeAndAStrayWordItsQuotes() throws {
        #expect(
            try Invocation(arguments: ["xlull", "-bell", "5", "-resetsaver", "-cornerredelay", "1"]).notices.count == 3)
        #expect(
            host.complaint("-locker betterlockscreen -l dim -time 5")?.hasSuffix("-locker 'betterlockscreen -l dim'")
                == true)
        #expect(host.complaint("-locker x -detectslep")?.contains("did you mean -detectsleep?") == true)
    }
}
