import Testing

@testable import IdleCore

struct ProtectionTests {
    @Test func aWindowCountsOnlyItsOwnInputAndItsDialogs() {
        let windows: [WindowInfo] = [
            .make(10), .make(11, "chooser") { $0.transientFor = 10 }, .make(20), .make(30, "other"),
        ]
        let world = World(windows: windows) { $0.rules = [.emr { $0.timeout = 2.m }] }
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.wait(1.m)
        world.send(.windowUsed(11))
        world.send(.windowUsed(30))
        world.input(at: 4.m)
        #expect(world.times(of: .cleared([20], rules: ["emr"], reason: "window-timeout")) == [2.m])
        #expect(world.times(of: .cleared([10], rules: ["emr"], reason: "window-timeout")) == [3.m])
        #expect(world.covered.keys.sorted() == [10, 11, 20])
        world.send(.coverClicked(11))
        #expect(world.covered.keys.sorted() == [20])
    }

    @Test func aNewWindowIsCoveredBeforeItOpensOnlyWhileAllTheOthersAre() {
        let world = World(windows: [.make(10)]) { $0.rules = [.emr { $0.timeout = 2.m }] }
        world.wait(3.m)
        world.open(.make(20) { $0.isOpen = false })
        #expect(world.covered[20] != nil)
        #expect(world.status.cleared == [10])
        world.open(.make(20))
        #expect(world.status.cleared == [10, 20])
        world.send(.coverClicked(20))
        world.open(.make(30))
        #expect(world.status.cleared == [10])
    }

    @Test func menusOfClearedWindowsAreClosedAndTheLockScreenIsLeftAlone() {
        let world = World(windows: [.make(10)]) { $0.rules = [Rule(name: "all", matches: [.title(Glob("*"))])] }
        world.request(.clear)
        world.open(.make(12) { $0.kind = .menu })
        world.open(.make(20, "i3lock") { $0.kind = .borderless })
        world.open(.make(30, "") { $0.kind = .borderless })
        #expect(world.covered.keys.sorted() == [10, 12])
        #expect(world.times(of: .desktop(.windows(.closeMenus([12])))).count == 1)
    }

    @Test(arguments: Rule.Scope.allCases)
    func aClearedWindowStaysSoUnderANewTitleUntilAReloadChangesItsRule(scope: Rule.Scope) {
        let world = World(windows: [.page(10, "Records")]) { $0.rules = [.records { $0.scope = scope }] }
        world.request(.clear)
        world.open(.page(10, "Logged out"))
        world.send(.reconfigured(world.machine.configuration))
        #expect(world.status.cleared == [10])
        var changed = world.machine.configuration
        changed.rules[0].matches = [.title(Glob("Bank"))]
        world.send(.reconfigured(changed))
        #expect(world.covered.isEmpty)
    }

    @Test(arguments: Rule.Scope.allCases)
    func onlyTheTitleScopeForgetsAWindowWhenAnotherTabIsInFront(scope: Rule.Scope) {
        let world = World(windows: [.page(10, "Records")]) { $0.rules = [.records { $0.scope = scope }] }
        world.open(.page(10, "Lunch"))
        world.request(.clear)
        #expect(world.status.cleared == (scope == .title ? [] : [10]))
    }

    @Test func windowsAreFollowedWhileNoneIsClearedOnlyForATitleOrATimeout() {
        func isWatched(under rule: Rule) -> Bool { World { $0.rules = [rule] }.isWatching }
        #expect(isWatched(under: .records()))
        #expect(isWatched(under: .emr { $0.timeout = 2.m }))
        #expect(!isWatched(under: .records { $0.scope = .title }))
        #expect(!isWatched(under: .emr { $0.scope = .program }))
        #expect(!isWatched(under: .emr { $0.reveal = .unlock }))
    }

    @Test func aWindowThatHasMovedOnIsCoveredAndNotClosed() {
        let world = World(windows: [.page(10, "Records")]) { $0.rules = [.records { $0.action = .close }] }
        world.open(.page(10, "Letter"))
        world.request(.clear)
        #expect(world.status.cleared == [10])
        #expect(world.times(of: .desktop(.windows(.askToClose(10)))) == [])
    }

    @Test func closeCoversFirstAndHooksGetTheWindow() throws {
        let world = World(windows: [.make(26)]) {
            $0.rules = [
                .emr {
                    $0.action = .close
                    $0.onClear = .shell("out")
                    $0.onRestore = .shell("in")
                }
            ]
        }
        world.request(.clear)
        let cover = try #require(
            world.log.firstIndex { if case .desktop(.windows(.cover)) = $0.effect { true } else { false } })
        #expect(world.log[cover...].contains { $0.effect == .desktop(.windows(.askToClose(26))) })
        world.request(.restore)
        #expect(world.commands == ["out", "in"])
        #expect(world.jobs.allSatisfy { $0.job.facts.contains("XLULL_WINDOW=0x1a") })
    }

    @Test(arguments: [true, false])
    func afterAFailedLockOnlyAPolicyKeepsAWindowForTheUnlock(isFromPolicy: Bool) {
        let world = World(windows: [.make(10)]) {
            $0.rules = [
                .emr {
                    $0.reveal = .unlock
                    $0.policy = isFromPolicy ? "policy" : nil
                    $0.lockers = isFromPolicy ? [.shell("locker")] : nil
                }
            ]
        }
        world.locker = .missing
        world.request(.clear)
        for _ in 0..<2 {
            world.send(.coverClicked(10))
            world.wait(1.s)
        }
        #expect(world.lockTimes.count == (isFromPolicy ? 2 : 1))
        #expect(world.covered.isEmpty != isFromPolicy)
        #expect((world.reply(to: world.request(.restore)) == .done) != isFromPolicy)
        world.locker = .stays
        world.request(.lock)
        world.wait(1.s)
        world.unlock()
        #expect(world.covered.isEmpty)
    }

    @Test func neitherANewTitleNorAReloadFreesAWindowFromAPolicy() {
        var strict = Rule(name: "records", matches: [.title(Glob("record"))])
        strict.reveal = .unlock
        strict.policy = "policy"
        let world = World(windows: [.make(10) { $0.title = "Record" }]) { $0.rules = [strict, .emr()] }
        world.request(.clear)
        world.open(.make(10) { $0.title = "Another" })
        world.send(.reconfigured(world.machine.configuration))
        world.request(.restore)
        #expect(world.status.cleared == [10])
    }

    @Test func transientLoopsDoNoHarm() {
        let world = World(windows: [.make(10) { $0.transientFor = 20 }, .make(20) { $0.transientFor = 10 }]) {
            $0.rules = [.emr()]
        }
        world.request(.clear)
        #expect(world.covered.count == 2)
    }

    @Test(arguments: [
        ("firefox*", "Firefox-esr", true), ("firefox", "firefox-esr", false), ("*MÜLLER*", "Akte müller 7", true),
        ("r?cord [0-9]", "Record 4", true), ("[!a-c]x", "bx", false), ("a\\*", "ab", false), ("a\\*", "a*", true),
        ("[draft*", "[draft] x", true), ("*", "", true),
        ("*a*a*a*a*a*a*a*b", String(repeating: "a", count: 4096), false),
    ])
    func globs(pattern: String, subject: String, matches: Bool) {
        #expect(Glob(pattern).matches(subject) == matches)
    }
}
