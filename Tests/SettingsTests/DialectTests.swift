import IdleCore
import Testing

@testable import Settings

struct DialectTests {
    private let environment = FakeEnvironment()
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
        #expect(try environment.settings(theirs) == environment.settings(ours))
    }

    @Test(arguments: [
        ("-disable", Request.disable(for: nil)), ("-enable", .enable), ("-toggle", .toggle), ("-exit", .exit),
        ("-locknow", .lock), ("-unlocknow", .unlock), ("-restart", .reload),
    ])
    func messagesBecomeRequests(flag: String, request: Request) throws {
        #expect(try Invocation(arguments: ["xautolock", flag]).action == .request(request))
    }

    @Test func theProgramsNameChoosesTheDialect() throws {
        #expect(try environment.resolve(["/bin/xss-lock", "i3lock"]).configuration.followsServer)
        #expect(try environment.resolve(["/bin/xautolock"]).configuration.onSleep == .count)
        let bare = try environment.resolve(["xlull", "--", "i3lock"])
        #expect(!bare.configuration.followsServer)
        #expect(bare.note(onServerTimeout: .seconds(600)) == nil)
        #expect(bare.note(onServerTimeout: .seconds(300)) != nil)
    }

    @Test func whatHasNoCounterpartGetsANoticeAndAStrayWordItsQuotes() throws {
        #expect(
            try Invocation(arguments: ["xlull", "-bell", "5", "-resetsaver", "-cornerredelay", "1"]).notices.count == 3)
        #expect(
            environment.complaint("-locker betterlockscreen -l dim -time 5")?.hasSuffix(
                "-locker 'betterlockscreen -l dim'")
                == true)
        #expect(environment.complaint("-locker x -detectslep")?.contains("did you mean -detectsleep?") == true)
    }
}
