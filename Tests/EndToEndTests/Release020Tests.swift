import Foundation
import IdleKit
import Testing

/// What 0.2.0 added to the promises of 0.1.0. Nothing here is ever taken out, or changed to suit a later release.
@Suite(.ownThreads) struct Release020Tests {
    private static let settings = [
        "fail-closed": "yes", "ignore-inhibitor": "steam*", "kill-time": "30m", "killer": "a", "known-locker": "b",
        "like": "xautolock", "lock-on-switch": "yes", "login": "c", "notice": "Call us", "repeat-locker": "yes",
        "scope": "program", "show-notifications": "yes", "timeout-locker": "d", "not-when-fullscreen": "any",
        "timeout": "off",
    ]

    /// For each event, a condition in jq's language that every line of that event must meet.
    private static let conditions = [
        "started": #".policy_settings == {"allow-exit": "yes"}"#,
        "window-warning": #"(.windows | length == 1) and .rules == ["records"] and .remaining_ms > 0"#,
        "cleared": #".rules == ["records"]"#,
        "login": #".rules == ["records"] and .succeeded"#,
        "restored": #".rules == ["records"]"#,
        "closed": #"(.windows | length == 1) and .rules == ["records"]"#,
        "set": #".settings == {"timeout": "45m"} and .for_ms > 0 and .timeout_ms == 2700000 and .by.parent != null"#,
        "unlocked": #".confirmed and .how == "request""#,
        "reloaded": #".policy_settings == {"allow-exit": "yes"}"#,
    ]

    @Test func everyFlagIsTakenAndHasItsStatus() throws {
        let stage = try Stage()
        let listing = try stage.start(["xlull", "--check", "--protect=emr"] + Self.settings.map { "--\($0)=\($1)" })
            .wait()
        #expect(listing.status == 0, "\(listing.errors)")
        for (key, value) in Self.settings { #expect(listing.output.contains("\(key) = \(value)")) }
        for flags in [["--set", "--timeout", "1h"], ["--unset"], ["--pick"]] {
            #expect(try stage.start(["xlull"] + flags).wait().status == 3, "\(flags)")
        }
        try stage.start("xlull", "--bar").awaitOutput("not running\n")
    }

    @Test(arguments: [
        ("--config", "example.conf", "lock-on-switch = yes"), ("--policy", "clinic-policy.conf", "fail-closed = yes"),
    ])
    func everyExampleFileOpensWhole(flag: String, name: String, line: String) throws {
        let home = try Home()
        let uncommented = contents(of: "\(Stage.fixtures)/0.2.0/\(name)").replacing(/\n#(?=[a-z\[])/, with: "\n")
        let listing = try home.run("xlull", "--check", flag, home.write(name, uncommented))
        for expected in [line, "scope = program", "reveal = unlock"] { #expect(listing.contains(expected)) }
    }

    @Test func everyEventKeepsItsFields() throws {
        let stage = try Stage()
        let x = try stage.x
        let window = x.makeWindow()
        let rule = "[protect records]\nclass = records\ntimeout = 2s\nlogin = true\n"
        let daemon = try stage.daemon(
            "--config", stage.write("settings", "warn = 1s\nlocker = i3lock -n\n" + rule), "--policy",
            stage.write("policy", "allow-exit = yes"))
        try daemon.next("cleared")
        #expect(try stage.run("sh", "-c", "xlull --status --json | jq -c .sealed") == #"["records"]"#)
        #expect(try stage.run("sh", "-c", "xlull --windows --json | jq '.[0].sealed'") == "true")
        x.point(at: window)
        x.click()
        try daemon.next("restored")
        try stage.run("xlull", "--clear")
        try stage.run("xdotool", "windowclose", "\(window)")
        try daemon.next("closed")
        try stage.run("xlull", "--set", "--timeout", "45m", "--for", "2h")
        for request in ["--reload", "--lock", "--unlock", "--exit"] { try stage.run("xlull", request) }
        try daemon.process.wait()
        for (event, condition) in Self.conditions {
            let verdicts = "select(.event == \"\(event)\") | \(condition)"
            #expect(try stage.run("sh", "-c", "jq \"$0\" ~/audit-* | sort -u", verdicts) == "true", "\(event)")
        }
    }

    @Test func everyNewCallOfIdleKitCompilesAndWorks() async throws {
        let timer = try IdleTimer(timeout: .seconds(600), source: .application)
        timer.staysTimedOut = true
        let activity: AsyncStream<Void> = timer.activity(every: .milliseconds(10))
        timer.enable()
        timer.handleEvent()
        #expect(await activity.first { _ in true } != nil)
        #expect(timer.staysTimedOut)
        let error: any LocalizedError = IdleError.noSuchWindow(7)
        #expect(error.errorDescription == IdleError.noSuchWindow(7).description)
    }
}
