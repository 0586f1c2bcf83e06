import IdleCore
import Testing

@testable import Settings

struct DialectTests {
    private let environment = FakeEnvironment()
    private static let xautolock = "--like xautolock --on-sleep count --keep-notifier --repeat-locker "
    private static let xssLock = "--like xss-lock --timeout xset "

    private func invocation(_ line: String, as name: String = "xlull") throws -> Invocation {
        try Invocation(arguments: [name] + ValueText.words(in: line), on: environment)
    }

    @Test(arguments: [
        (
            "-time 10 -locker 'i3lock -c 000000' -detectsleep",
            xautolock + "--locker 'i3lock -c 000000' --on-sleep restart"
        ),
        (
            "-time 5 -locker 'dm-tool lock' -notify 30 -notifier \"notify-send 'Locking'\" -corners ----",
            xautolock
                + "--timeout 5m --locker 'dm-tool lock' --warn 30s --notifier \"notify-send 'Locking'\" --corners ----"
        ),
        (
            "-time 15 -locker slock -killtime 25 -killer 'systemctl suspend' -secure",
            xautolock
                + "--timeout 15m --locker slock --kill-time 25m --killer 'systemctl suspend' --allow-exit no --allow-disable no"
        ),
        (
            "-time 7.5 -bell 40 -resetsaver -cornerredelay 9 -noclose -nocloseout -nocloseerr",
            xautolock + "--timeout 450s"
        ),
        ("-killer bye -nowl now", xautolock + "--killer bye --now-locker now"),
        ("-cornerdelay 2 -cornersize 5 --protect emr", xautolock + "--corner-delay 2s --corner-size 5 --protect emr"),
        (
            "-time 0 -notify 90 -cornersize 0 -locker ''",
            xautolock + "--timeout 1m --warn 1m --corner-size 1 --locker true"
        ),
        ("-locker 'systemctl suspend'", xautolock + "--timeout-locker 'systemctl suspend'"),
        ("--transfer-sleep-lock -- i3lock --nofork", xssLock + "-- i3lock --nofork"),
        ("-n dimmer -l -- xsecurelock", xssLock + "--notifier dimmer -- xsecurelock"),
        ("--notifier=dimmer i3lock -n", xssLock + "--notifier dimmer -- i3lock -n"),
        ("-lq -s c2 --ignore-sleep slock", xssLock + "--session c2 --on-sleep restart -- slock"),
        ("--ignore-xss slock", xssLock + "--timeout off -- slock"),
        ("i3lock", xssLock + "-- i3lock"),
        ("--verbose i3lock -c 000000", xssLock + "-- i3lock -c 000000"),
        ("i3lock --ignore-sleep -n dimmer", xssLock + "--on-sleep restart --notifier dimmer -- i3lock"),
        ("i3lock -- -n", xssLock + "-- i3lock -n"),
    ])
    func aLineMeansTheSameAsOurOwn(theirs: String, ours: String) throws {
        let own = try ArgumentParser.parse(ValueText.words(in: ours)).sources.load(from: environment).configuration
        #expect(try environment.settings(theirs) == own)
    }

    @Test(arguments: [
        ("-disable", Request.disable(for: nil)), ("-enable", .enable), ("-toggle", .toggle), ("-exit", .exitXAutolock),
        ("-locknow", .lock), ("-unlocknow", .unlock), ("-restart", .reload),
    ])
    func aMessageIsARequestUnlessItIsChecked(flag: String, request: Request) throws {
        #expect(try invocation(flag).action == .request(request))
        #expect(
            try invocation(flag, as: "/bin/xautolock").action == (request == .unlock ? .findDaemon : .request(request)))
        for line in ["--check \(flag)", "\(flag) --check", "--check -time 5 \(flag)"] {
            let onlyPrints = if case .print = try invocation(line).action { true } else { false }
            #expect(onlyPrints, "\(line)")
        }
    }

    @Test func theProgramsNameChoosesTheDialect() throws {
        #expect(try environment.resolve(["/bin/xss-lock", "nolock"]).configuration.followsServer)
        #expect(try environment.resolve(["/bin/xautolock"]).configuration.onSleep == .count)
        #expect(try !environment.settings("-- i3lock").followsServer)
        #expect(try invocation("-- i3lock").isBareLockerLine)
    }

    @Test(arguments: ["nolock", "reset", "--protect firefox i3lock", "--notice ask i3lock"])
    func aStrayWordIsNoLocker(line: String) {
        environment.programs.insert("reset")
        #expect(environment.complaint(line)?.hasPrefix("unexpected word") == true)
    }

    @Test(arguments: [
        ("-bell 5", "no effect"), ("-resetsaver", "no effect"), ("-cornerredelay 1", "no effect"),
        ("-killtime 20", "without -killer"), ("-time 90", "would make it 1h"), ("-killtime 5 -killer x", "make it 10m"),
        ("-corners 00-0", "- corner"), ("-notify 9", "banner"), ("-notify 9 -notifier x -corners +000", "cuts it"),
        ("-locker 'slock && pause'", "first &&"), ("-locker i3lock -killer x", "forks"), ("-locker zzz", "real one"),
    ])
    func whatDiffersIsSaid(line: String, part: String) throws {
        let usual = try invocation("-noclose").notices
        #expect(try invocation(line).notices.filter { !usual.contains($0) }.map { $0.contains(part) } == [true])
    }

    @Test func aStrayWordGetsItsQuotes() {
        let complaint = environment.complaint("-locker betterlockscreen -l dim -time 5")
        #expect(complaint?.hasSuffix("-locker 'betterlockscreen -l dim'") == true)
        #expect(environment.complaint("-locker x -detectslep")?.contains("did you mean -detectsleep?") == true)
    }

    @Test func resourcesLieUnderTheLineAndABadOneIsPassedOver() throws {
        environment.resources = [
            "Xautolock.time": "3", "Xautolock.locker": "slock", "xautolock.locker": "i3lock -n ",
            "Xautolock.notify": "20", "Xautolock.corners": "+", "Xautolock.secure": "False", "Xautolock.exit": "true",
        ]
        #expect(
            try environment.settings("-notify 5") == FakeEnvironment().settings("-time 3 -locker 'i3lock -n' -notify 5")
        )
        #expect(try invocation("-noclose").notices.first?.contains("Xautolock.corners is passed over") == true)
    }

    // MARK: Both lines

    private func pair(_ first: String, _ second: String) throws -> Configuration? {
        var settings = RunningSettings(try invocation(first).sources, on: environment)
        let alone = try settings.load().configuration
        let both = try settings.join(invocation(second).wordsToJoinWith ?? [], for: 7)?.configuration
        #expect(try settings.unset().configuration == both ?? alone)
        #expect(try settings.dropPartner(heldBy: 7)?.configuration ?? alone == alone)
        return both
    }

    @Test(arguments: ["-n dim -l -- slock", "-- slock"], [true, false])
    func bothLinesMakeOneInEitherOrder(xssLock: String, isXAutolockFirst: Bool) throws {
        let xautolock = "-time 7 -locker 'loginctl lock-session' -detectsleep --protect emr"
        let both = try #require(isXAutolockFirst ? pair(xautolock, xssLock) : pair(xssLock, xautolock))
        #expect(both.timeoutText == "7m")
        #expect(both.timeoutLocker == .shell("loginctl lock-session"))
        #expect(both.locker == .program(["slock"]))
        #expect(both.onSleep == .lock)
        #expect(both.notifier == nil)
        #expect(both.onXset == .timeout)
        #expect(both.xsetNotifier == (xssLock.hasPrefix("-n") ? .shell("dim") : nil))
        #expect(both.rules.count == 1)
        #expect(both.imitated.map(\.rawValue).sorted() == ["xautolock", "xss-lock"])
    }

    @Test(arguments: [
        ("-time 5", "-time 6"), ("-l slock", "-- slock"), ("--timeout 5m", "-l slock"), ("-time 5", "--grace 1s"),
    ])
    func otherLinesAreNoPair(first: String, second: String) throws {
        #expect(try pair(first, second) == nil)
    }

    @Test func aLineThatJoinsIsNoWayRoundSecure() throws {
        let secure = "-time 5 -locker slock -secure"
        let both = try #require(try pair(secure, "-l --grace 1h --max-inhibit off --not-when true -- true"))
        #expect(both.grace == .zero)
        #expect(both.notWhen == [])
        #expect(both.maxInhibit == Configuration().maxInhibit)
        #expect([both.timeoutLocker, both.nowLocker?.command] == [.shell("slock"), .shell("slock")])
        #expect(try pair("--allow-disable no -- slock", "-time 60 -locker true") == nil)
    }

    @Test func aPolicyWinsOverBothLinesAndOverNoTimeout() throws {
        environment[Sources.systemPolicy] = "timeout = 30m\nlocker = i3lock"
        let both = try #require(try pair("--ignore-xss true", "-time 50 -locker true"))
        #expect(both.timeoutText == "30m")
        #expect(both.lockCommands == [.system("i3lock")])
        #expect(try environment.settings("--timeout off").timeoutText == "30m")
        #expect(try FakeEnvironment(policy: "timeout = off").settings().timeoutText == "10m")
    }
}
