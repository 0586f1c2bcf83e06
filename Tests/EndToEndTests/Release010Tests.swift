import Foundation
import IdleKit
import Testing

/// What 0.1.0 promised. Nothing here is ever taken out, or changed to suit a later release.
@Suite(.ownThreads) struct Release010Tests {
    private static let files = Stage.fixtures + "/0.1.0"

    private static let settings = """
        --timeout 5m --grace 10s --warn 20s --notifier dim --keep-notifier --step 4m dim undim --on-sleep count \
        --start-disabled --locker i3lock --now-locker slock --fallback-locker xsecurelock --require-lock --on-lock a \
        --on-unlock b --on-lock-failure c --logoff-after 1h --logoff d --session c1 --protect class=emr \
        --window-timeout 2m --action close --reveal unlock --on-clear e --on-restore f --clear-clipboard \
        --max-inhibit 3h --not-when g --not-when-fullscreen --not-when-audio --corners +-00 --corner-size 5 \
        --corner-delay 2s --ignore-device pen --ignore-motion 3 --audit-log syslog --allow-disable no --max-disable 1h \
        --allow-exit no --config /dev/null --policy /dev/null --verbose
        """

    /// The types that `jq` may report for each field, by event and then by field.
    private static let fields: [String: [String: String]] = [
        "status": [
            "state": "string", "enabled": "boolean", "disabled_ms": "number null", "idle_ms": "number",
            "remaining_ms": "number null", "timeout_ms": "number", "confirmed": "boolean", "lock_error": "string null",
            "inhibitors": "array", "cleared": "array", "problems": "array", "pid": "number",
        ],
        "started": [
            "timeout_ms": "number", "policy": "string", "problems": "array", "user": "string", "display": "string",
        ],
        "warning": ["remaining_ms": "number"], "active": [:], "timeout": [:],
        "cleared": ["windows": "array", "reason": "string"], "restored": ["windows": "array"],
        "locking": ["reason": "string"], "locked": ["confirmed": "boolean"], "confirmed": [:], "unlocked": [:],
        "lock-failed": ["error": "string", "retrying": "boolean"], "enabled": ["by": "object null"],
        "disabled": ["for_ms": "number null", "by": "object null"], "sleep": [:], "resume": [:],
        "inhibited": ["source": "string", "name": "string", "reason": "string"],
        "uninhibited": ["source": "string", "name": "string", "reason": "string"],
        "step": ["name": "string", "undo": "boolean"], "logoff": [:], "reloaded": ["timeout_ms": "number"],
        "refused": ["request": "string", "policy": "string", "by": "object"],
        "stopped": ["reason": "string", "by": "object null"],
    ]

    @Test func everyFlagIsTakenAndHasItsStatus() throws {
        let stage = try Stage()
        let words = Self.settings.split(separator: " ").map(String.init)
        let check = try stage.start(["xlull", "--check"] + words).wait()
        #expect(check.status == 0, "\(check.errors)")
        for line in [
            "timeout = 5m", "on-sleep = count", "not-when-fullscreen = yes", "corners = +-00", "reveal = unlock",
        ] {
            #expect(check.output.contains(line))
        }
        let requests = [
            "enable", "disable", "toggle", "unlock", "reset", "clear", "restore", "status", "watch", "reload", "exit",
        ]
        for request in requests { #expect(try stage.xlull("--" + request).status == 3, "\(request)") }
        for flags in [["--help"], ["--version"], ["--completions", "bash"], ["--windows"], ["--lock"]] {
            #expect(try stage.start(["xlull"] + flags).wait().status == 0, "\(flags)")
        }
        #expect(try stage.xlull("--timeout", "5").status == 2)
    }

    @Test(arguments: [
        ("--config", "example.conf", "grace = 10s"), ("--config", "manual.conf", "undo = brightnessctl -r"),
        ("--policy", "manual-policy.conf", "max-inhibit = 15m"),
        ("--policy", "clinic-policy.conf", "logoff-after = 1h"),
    ])
    func everyExampleFileOpensWhole(flag: String, name: String, line: String) throws {
        let home = try Home()
        let uncommented = contents(of: "\(Self.files)/\(name)").replacing(/\n#(?=[a-z\[])/, with: "\n")
        for path in ["\(Self.files)/\(name)", try home.write("uncommented", uncommented)] {
            let listing = try home.run("xlull", "--check", flag, path)
            #expect(listing.contains("timeout = 5m"))
            #expect(listing.contains(line))
        }
    }

    @Test func everyEventKeepsItsFieldsAndEveryCommandItsVariables() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let window = try stage.x.makeWindow()
        let note = "echo $XLULL_REASON $XLULL_WINDOW ${XLULL_IDLE_MS:+idle} >>~/notes"
        let daemon = try Daemon(
            on: stage,
            [
                "--timeout", "1h", "--warn", "1h", "--locker", "false", "--fallback-locker", "sleep 1.5; i3lock -n",
                "--protect", "records", "--on-clear", note, "--step", "100ms", "true", "true", "--logoff-after",
                "100ms",
                "--logoff", "true", "--policy", stage.write("policy", "allow-exit = no"),
            ])
        let watcher = try stage.start("xlull", "--watch", "--json")
        try watcher.awaitOutput("\n")
        try daemon.next("step")
        #expect(try stage.run("xlull", "--disable", "--for", "1h") == "disabled")
        #expect(try stage.run("xlull", "--toggle") == "enabled")
        try stage.run("xlull", "--inhibit", "a talk", "--", "true")
        try daemon.next("uninhibited")
        #expect(try stage.xlull("--exit").status == 4)
        try stage.run("xlull", "--reload")
        try stage.run("xlull", "--set", "--warn", "0", "--timeout", "100ms", "--grace", "500ms")
        try daemon.next("logoff")
        try logind.fallAsleep()
        try logind.wake()
        try daemon.next("resume")
        try stage.run("xlull", "--unset")
        try stage.run("sh", "-c", Logind.unlock)
        try daemon.next("restored")
        daemon.process.signal(SIGTERM)
        #expect(try daemon.process.wait().status == 4)
        #expect(stage.lines(of: "notes") == ["timeout 0x\(String(window, radix: 16)) idle"])

        try stage.write("watched", watcher.wait().output)
        let describe =
            #"cat ~/watched ~/audit-* | jq -r '.event as $e | to_entries[] | "\($e) \(.key) \(.value | type)"'"#
        let found = try stage.run("sh", "-c", describe).split(separator: "\n").map { $0.split(separator: " ") }
        for (event, fields) in Self.fields {
            for (field, types) in fields.merging(["time": "string"], uniquingKeysWith: { own, _ in own }) {
                let seen = found.filter { $0[0] == event && $0[1] == field }.map { $0[2] }
                #expect(!seen.isEmpty && seen.allSatisfy(types.contains), "\(event) \(field): \(seen)")
            }
        }
        let listed = try stage.run("sh", "-c", "xlull --windows --json | jq -r '.[0] | keys_unsorted[]'")
        #expect(listed.hasPrefix("id\nclass\ninstance\npid\ntitle\nrule"))
    }

    /// The switches in this test have no default, so a new case in any of these enums would stop it from compiling.
    @Test func everyCallOfIdleKitCompilesAndWorks() async throws {
        func name(of error: IdleError) -> String {
            switch error {
            case .displayUnavailable, .displayUnsupported, .displayLost, .outOfResources: "display"
            case .noSuchWindow(let id): "\(id)"
            }
        }
        func name(of event: IdleTimer.Event) -> String {
            switch event {
            case .warning(remaining: _): "warning"
            case .timeout: "timeout"
            case .active: "active"
            case .failed(let error): name(of: error)
            }
        }
        let stage = try Stage()
        let window = try UInt32(stage.x.makeWindow())
        let sources: [IdleTimer.Source] = [
            .application, .display(stage.display), .window(window, display: stage.display),
        ]
        for (source, mode) in zip(sources, [IdleTimer.SleepMode.timeOut, .count, .restart]) {
            let timer = try IdleTimer(
                timeout: .seconds(600), warning: .zero, source: source, sleepMode: mode, clock: nil)
            let events: AsyncStream<IdleTimer.Event> = timer.events
            let subscription: Subscription = timer.subscribe { _ in }
            subscription.cancel()
            timer.enable()
            timer.handleEvent()
            timer.reset()
            #expect(timer.isEnabled)
            #expect(timer.idleTime < timer.timeout)
            timer.timeout = .milliseconds(1)
            #expect(await events.first { _ in true }.map(name) == "timeout")
            timer.disable()
            #expect(timer.remainingTime == nil)
        }
        let cover = try WindowCover(window: window, display: stage.display)
        #expect(try !stage.x.shows(Eyes.red))
        cover.restore()
    }
}
