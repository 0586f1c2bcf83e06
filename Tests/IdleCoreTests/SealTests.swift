import Testing

@testable import IdleCore

struct SealTests {
    private func clinic(_ windows: [WindowInfo] = [.page(10, "Records")], rule: Rule = .clinic()) -> World {
        World(windows: windows) {
            $0.timeout = 600.m
            $0.rules = [rule]
        }
    }

    private func work(in id: WindowID, minutes: Int, _ world: World) {
        for _ in 0..<minutes {
            world.wait(1.m)
            world.use(id)
        }
    }

    @Test func useOfAnotherTabKeepsTheWindowAndNotTheRule() {
        let world = clinic()
        world.open(.page(10, "Lunch"))
        work(in: 10, minutes: 5, world)
        #expect(world.covered.isEmpty)
        #expect(world.status.sealed == ["records"])
        world.open(.page(10, "Records"))
        #expect(world.notices.last == .cleared([10], rules: ["records"], reason: "sealed"))
    }

    @Test func aTabThatIsBroughtBackInTimeGetsNoFreshCount() {
        let world = clinic()
        world.open(.page(10, "Lunch"))
        work(in: 10, minutes: 1, world)
        world.open(.page(10, "Records"))
        world.wait(5.m)
        #expect(world.times(of: .cleared([10], rules: ["records"], reason: "sealed")) == [2.m])
    }

    @Test func useWhileItMatchesKeepsTheRuleFresh() {
        let world = clinic()
        work(in: 10, minutes: 30, world)
        #expect(world.status.sealed == [])
        #expect(world.covered.isEmpty)
    }

    @Test func aClosedWindowIsReportedAndItsSuccessorIsCoveredBeforeItOpens() {
        let world = clinic()
        world.wait(3.m)
        world.close(10)
        #expect(world.notices.last == .closed([10], rules: ["records"]))
        world.open(.page(10, "Records") { $0.isOpen = false })
        #expect(world.covered[10] != nil)
        world.open(.page(10, "Records"))
        #expect(world.status.cleared == [10])
    }

    @Test(arguments: [1, 3])
    func aRuleGoesStaleThoughItsWindowWasClosedInTime(minutes: Int) {
        let world = clinic()
        world.close(10)
        world.wait(minutes.m)
        world.open(.page(20, "Records"))
        #expect(world.status.cleared == (minutes > 2 ? [20] : []))
    }

    @Test func aRuleDoesNotCountBeforeAnythingHasMatched() {
        let world = clinic([])
        world.wait(60.m)
        world.open(.page(10, "Records"))
        #expect(world.covered.isEmpty)
    }

    @Test func aForgottenWindowSealsTheRuleAndLeavesTheOneInUse() {
        let world = clinic([.page(10, "Records 1"), .page(11, "Records 2")])
        work(in: 10, minutes: 5, world)
        #expect(world.status.cleared == [11])
        #expect(world.status.sealed == ["records"])
        world.close(11)
        world.open(.page(12, "Records 2"))
        #expect(world.status.cleared == [12])
        world.open(.page(10, "Lunch"))
        work(in: 10, minutes: 3, world)
        world.open(.page(10, "Records 1"))
        #expect(world.status.cleared == [10, 12])
    }

    @Test func aDialogCannotShowWhatItsParentMayNot() {
        let world = clinic()
        world.open(.page(10, "Lunch"))
        work(in: 10, minutes: 3, world)
        world.open(.page(11, "Records") { $0.transientFor = 10 })
        #expect(world.covered.keys.sorted() == [10, 11])
    }

    @Test(arguments: [true, false])
    func theNextDaemonHonoursTheSealWhicheverTabIsInFront(isOrderly: Bool) {
        let world = clinic()
        world.open(.page(10, "Lunch"))
        world.wait(3.m)
        if isOrderly {
            world.request(.exit)
            #expect(world.covered.isEmpty)
        }
        world.restartDaemon()
        #expect(world.status.cleared == [10])
        #expect(world.status.sealed == ["records"])
    }

    @Test(arguments: Rule.Scope.allCases)
    func theNextDaemonAlsoKeepsWhatNoLongerMatchesOrNeverDid(scope: Rule.Scope) {
        let windows: [WindowInfo] = [
            .page(10, "Records"), .page(11, "Lab results") { $0.transientFor = 10 }, .page(20, "Records"),
        ]
        let world = clinic(windows, rule: .clinic { $0.scope = scope })
        world.wait(3.m)
        world.close(10)
        world.open(.page(20, "Logged out"))
        world.restartDaemon()
        #expect(world.status.cleared == [11, 20])
    }

    @Test(arguments: [true, false])
    func aReopenedWindowIsNotClosedSinceItsCoverIsTheWayBack(isByRequest: Bool) {
        let world = clinic(rule: .clinic { $0.action = .close })
        if isByRequest { world.request(.clear) } else { world.wait(3.m) }
        world.close(10)
        world.open(.page(20, "Records"))
        #expect(world.status.cleared == [20])
        #expect(world.times(of: .desktop(.windows(.askToClose(10)))).count == 1)
        #expect(world.times(of: .desktop(.windows(.askToClose(20)))) == [])
    }

    @Test func anUnlockLiftsTheSealForTheNextDaemonTooAndStartsTheCountAgain() {
        let world = clinic()
        world.wait(3.m)
        world.send(.coverClicked(10))
        world.wait(5.s)
        world.unlock()
        world.wait(1.m)
        #expect(world.covered.isEmpty)
        #expect(world.status.sealed == [])
        world.restartDaemon()
        #expect(world.covered.isEmpty)
    }

    @Test(arguments: [nil, "policy"])
    func aRequestToUnlockAfterACrashLiftsOnlyTheUsersOwnSeal(policy: String?) {
        let world = clinic(rule: .clinic { $0.policy = policy })
        world.request(.lock)
        world.wait(5.s)
        world.locker = .hangs
        world.unlock(status: 139)
        world.wait(500.ms)
        #expect(!world.status.isConfirmed)
        #expect(world.status.sealed == ["records"])
        world.request(.unlock)
        world.wait(5.s)
        #expect(world.unlocks.count == 1)
        #expect(world.status.sealed == (policy == nil ? [] : ["records"]))
        #expect(world.covered.isEmpty == (policy == nil))
    }

    @Test func inputInTheGraceNeedsNoPassword() {
        let world = World(windows: [.page(10, "Records")]) {
            $0.timeout = 1.m
            $0.grace = 30.s
            $0.rules = [.clinic()]
        }
        world.wait(70.s)
        #expect(world.status.cleared == [10])
        world.input()
        #expect(world.covered.isEmpty)
        #expect(world.status.sealed == [])
    }

    @Test func restoreLiftsOnlyTheUsersOwnSealThoughThePolicysRuleHasItsName() {
        var own = Rule.clinic { $0.policy = nil }
        own.matches = [.title(Glob("Bank"))]
        let world = World(windows: [.page(10, "Records"), .page(20, "Bank")]) { $0.rules = [.clinic(), own] }
        world.wait(3.m)
        world.close(10)
        world.request(.restore)
        world.open(.page(30, "Records"))
        #expect(world.status.cleared == [30])
    }

    @Test func aRuleThatIsClickedAwayIsNeverSealed() {
        let world = clinic(rule: .records { $0.timeout = 2.m })
        world.wait(3.m)
        world.close(10)
        world.open(.page(20, "Records"))
        #expect(world.covered.isEmpty)
    }

    @Test func nothingGoesStaleWhileXlullIsDisabled() {
        let world = clinic()
        world.request(.disable(for: nil))
        world.wait(60.m)
        world.request(.enable)
        world.wait(1.m)
        #expect(world.status.sealed == [])
    }
}
