import Testing

@testable import IdleCore

/// Tests what is shown by the banner, by the message that locking was switched on or off, and by a status bar.
struct SignTests {
    private static func at(_ time: Duration) -> Instant { Instant(sinceBoot: time) }

    @Test(arguments: [("emr", 10.s, true), ("emr", .zero, false), ("editor", 10.s, false)])
    func theWarningTellsOfHidingOnlyWhereThatComesFirst(className: String, grace: Duration, hides: Bool) {
        let world = World(windows: [.make(10, className)]) {
            $0.rules = [.emr()]
            $0.warn = 30.s
            $0.grace = grace
        }
        world.wait(20.m)
        let banners = world.log.compactMap { if case .showBanner(let countdown) = $0.effect { countdown } else { nil } }
        let expected = LockCountdown(
            hidingAt: hides ? Self.at(10.m) : nil, endingAt: Self.at(10.m + grace), locks: true, closes: false)
        #expect(banners.last == expected)
        #expect(world.times(of: .showBanner(expected)) == [9.m + 30.s])
    }

    @Test(arguments: [("emr", 10.s), ("emr", .zero), ("editor", .zero)])
    func theWarningTellsOfAWindowThatWillBeClosed(className: String, grace: Duration) {
        let world = World(windows: [.make(10, className)]) {
            $0.rules = [.emr { $0.action = .close }]
            $0.warn = 30.s
            $0.grace = grace
        }
        world.wait(9.m + 31.s)
        let banners = world.log.compactMap { if case .showBanner(let countdown) = $0.effect { countdown } else { nil } }
        #expect(banners.last?.closes == (className == "emr"))
    }

    @Test(arguments: Rule.Action.allCases)
    func aWindowsOwnWarningTellsWhetherItWillBeClosed(action: Rule.Action) {
        let world = World(windows: [.page(10, "Records")]) {
            $0.rules = [.clinic { $0.action = action }]
            $0.warn = 30.s
        }
        world.wait(100.s)
        let expected = WindowWarning(window: 10, end: Self.at(2.m), closes: action == .close)
        #expect(world.times(of: .showWindowWarnings([expected])) == [90.s])
    }

    @Test(arguments: [(60.m, 20.m + 30.s), (20.m + 10.s, 20.m + 10.s)])
    func aShorterTimeoutStillWarnsAndDelaysNothing(earlier: Duration, locksAt time: Duration) {
        let world = World {
            $0.timeout = earlier
            $0.warn = 30.s
        }
        world.wait(20.m)
        var shorter = world.machine.configuration
        shorter.timeout = 5.m
        for _ in 0..<60 {
            world.send(.reconfigured(shorter))
            world.wait(1.s)
        }
        #expect(world.lockTimes == [time])
    }

    @Test func theTimeLeftForOneWarningDoesNotHoldUpTheNextSettings() {
        let world = World { $0.warn = 10.m }
        var settings = world.machine.configuration
        world.send(.reconfigured(settings))
        settings.warn = .zero
        settings.timeout = 1.m
        world.send(.reconfigured(settings))
        world.wait(20.m)
        #expect(world.lockTimes == [1.m])
    }

    @Test func aSwitchShowsOnlyWhereNobodyReadsTheAnswer() {
        let world = World()
        world.send(.requested(.toggle, by: Client(id: 99, pid: 1, uid: 1, hasTerminal: true)))
        world.request(.enable)
        world.request(.enable)
        world.request(.disable(for: 5.m))
        world.wait(20.m)
        world.request(.disable(for: nil))
        let shown = world.log.map(\.effect).filter { if case .showSwitch = $0 { true } else { false } }
        #expect(
            shown == [.showSwitch(isEnabled: true, until: nil), .showSwitch(isEnabled: false, until: Self.at(5.m))])
    }

    @Test func aBarsLineLastsExactlyAsLongAsItSays() throws {
        let world = World { $0.timeout = 62.m }
        var texts: [String] = []
        while let lifetime = BarLine(world.status).lifetime {
            texts.append(BarLine(world.status).text)
            world.wait(lifetime - 1.ms)
            #expect(BarLine(world.status).text == texts.last)
            world.wait(1.ms)
        }
        #expect(texts.prefix(4) == ["1h2m", "1h1m", "1h", "59m"])
        #expect(texts.suffix(61).prefix(3) == ["2m", "1m", "59s"])
        #expect(Set(texts).count == texts.count)
        world.wait(1.s)
        #expect(BarLine(world.status).text == "locked")
    }

    @Test func aBarTellsOfAHoldAndOfAPause() {
        let world = World()
        world.send(.inhibitorsChanged(.dbus, [.film]))
        #expect(BarLine(world.status).text == "held")
        world.request(.toggle)
        #expect(BarLine(world.status).text == "off")
    }
}
