import IdleCore
import Testing

@testable import Settings

/// `--set` and `--unset`.
struct RunningSettingsTests {
    private static func at(_ seconds: Int) -> Instant { Instant(sinceBoot: .seconds(seconds)) }

    private func start(_ line: String = "", on environment: FakeEnvironment = FakeEnvironment()) throws
        -> RunningSettings
    {
        let invocation = try Invocation(arguments: ["xlull"] + ValueText.words(in: line))
        let settings = RunningSettings(invocation.sources, on: environment)
        _ = try settings.load()
        return settings
    }

    private func refusal(of line: String, by settings: inout RunningSettings) -> RunningSettings.Refusal? {
        do { _ = try settings.set(ValueText.words(in: line), until: nil) } catch { return error }
        return nil
    }

    @Test func layersLieOverFlagsAndEachEndsAtItsOwnTime() throws {
        var settings = try start("--timeout 5m")
        _ = try settings.set(["--timeout=20m"], until: nil)
        _ = try settings.set(["--timeout=1h"], until: Self.at(60))
        #expect(try settings.set(["--grace=5s"], until: Self.at(90)).configuration.timeout == .seconds(3600))
        #expect(settings.deadline == Self.at(60))
        let later = try settings.dropLayers(endedBy: Self.at(60)).configuration
        #expect(later.timeout == .seconds(1200))
        #expect(later.grace == .seconds(5))
        #expect(try settings.unset().configuration.timeout == .seconds(300))
        #expect(settings.deadline == nil)
    }

    @Test func aWarningIsJudgedByTheTimeoutInForceAndCutWhenThatEnds() throws {
        var underPolicy = try start(on: FakeEnvironment(policy: "timeout = 30m"))
        #expect(refusal(of: "warn 15m fail-closed no", by: &underPolicy) == nil)
        var settings = try start("--timeout 20s")
        _ = try settings.set(["--timeout=1h"], until: Self.at(1))
        _ = try settings.set(["--warn=10m"], until: nil)
        #expect(try settings.dropLayers(endedBy: Self.at(1)).configuration.warn == .seconds(10))
        #expect(try settings.reload().problems == [])
    }

    @Test func onlyAReloadTakesUpAnEditAndTheLayersStay() throws {
        let environment = FakeEnvironment(user: "timeout = 5m")
        var settings = try start(on: environment)
        environment[FakeEnvironment.userFile] = "timeout = 7"
        #expect(try settings.set(["--grace=5s"], until: nil).configuration.timeout == .seconds(300))
        #expect(try settings.report().problems.count == 1)
        environment[FakeEnvironment.userFile] = "timeout = 7m"
        #expect(try settings.report().warnings.map(\.id) == [.filesChanged])
        let reloaded = try settings.reload().configuration
        #expect(reloaded.timeout == .seconds(420))
        #expect(reloaded.grace == .seconds(5))
    }

    @Test(arguments: [
        ("--timeout 5", "needs a unit"), ("--grace 1s --timeout 10s", "longer than the timeout"),
        ("timeot=5m", "did you mean timeout?"), ("--session c2", "only when the daemon starts"),
        ("--config /x", "only when the daemon starts"), ("", "needs a setting"), ("--exit", "cannot be used together"),
        ("--help", "needs a setting"),
    ])
    func badInputChangesNothingAndNamesItsCause(line: String, cause: String) throws {
        var settings = try start("--warn 30s")
        guard case .bad(let text) = refusal(of: line, by: &settings) else {
            Issue.record("it was not refused as bad")
            return
        }
        #expect(text.contains(cause), "\(text)")
        #expect(settings.laidOver.isEmpty)
    }

    @Test(arguments: [
        ("--timeout 6m", true), ("--grace 1s", true), ("--max-inhibit 1h", true), ("--locker true", true),
        ("-- true", true), ("--allow-disable yes", true), ("--audit-log off", true), ("--on-lock ''", true),
        ("--known-locker x", true), ("--timeout 5m", false), ("timeout 1m", false), ("--protect x", false),
        ("--ignore-device x", false),
    ])
    func whatAPolicyWouldUndoIsRefused(line: String, isRefused: Bool) throws {
        let policy = "timeout = 5m\nlocker = i3lock\naudit-log = syslog\non-lock = tell\nignore-device = pen"
        var settings = try start(on: FakeEnvironment(policy: policy))
        let isForbidden =
            if case .forbidden(_, Sources.systemPolicy) = refusal(of: line, by: &settings) { true } else { false }
        #expect(isForbidden == isRefused)
        #expect(settings.laidOver.isEmpty == isRefused)
    }

    @Test(arguments: [
        ("-secure", "--timeout 9h"), ("--allow-exit no", "--allow-exit yes"), ("--max-disable 1m", "--max-disable off"),
    ])
    func itIsNoWayRoundTheDaemonsOwnLimits(started: String, line: String) throws {
        var settings = try start(started)
        #expect(refusal(of: line, by: &settings) != nil)
        #expect(refusal(of: "--protect x", by: &settings) == nil)
    }

    @Test func repeatsTakeNoRoomAndThereIsALimit() throws {
        var settings = try start()
        for minutes in 1...300 { _ = try settings.set(["--timeout=\(minutes)m", "--protect=x"], until: nil) }
        #expect(settings.laidOver.map(\.value) == ["300m", "x"])
        let many = (1...300).map { "--protect w\($0)" }.joined(separator: " ")
        #expect(refusal(of: many, by: &settings) == .bad("--set holds at most 256 values and 256 kB; see --unset"))
    }

    @Test(arguments: ["Firefox-esr", "a*b [c] \\ # d", "日本"])
    func aPickedWindowsRuleMatchesItsClassAlone(className: String) throws {
        var window = WindowInfo(id: 1)
        window.className = className
        let settings = try FakeEnvironment(user: #require(window.ruleToKeep).joined(separator: "\n")).settings()
        #expect(settings.rules(for: window).count == 1)
        window.className = "aXb c \\ # d"
        #expect(settings.rules(for: window).isEmpty)
    }

    @Test(arguments: ["Room # 4, don't wait", "לעזרה: 4711", "<b>&amp;</b> %s $(id)"])
    func aNoticeIsKeptAsItIs(text: String) throws {
        #expect(try FakeEnvironment(user: "notice = \(text)\r\n").settings().notice == text)
    }
}
