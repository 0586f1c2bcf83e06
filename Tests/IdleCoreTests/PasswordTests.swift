import Testing

@testable import IdleCore

/// Tests rules with `reveal = password`.
struct PasswordTests {
    private static let rule = Rule.clinic { $0.reveal = .password }

    /// Returns a world in which the records are cleared and a cover has been clicked. polkit answers after ten seconds.
    private func asking(status: Int, rules: [Rule] = [rule]) -> World {
        let world = World(windows: [.page(10, "Records 1"), .page(20, "Records 2")]) {
            $0.timeout = 600.m
            $0.rules = rules
        }
        world.commandResult = { _ in (10.s, status) }
        world.wait(3.m)
        world.send(.coverClicked(10))
        return world
    }

    @Test(arguments: [0, 1, 137])
    func onlyTheRightPasswordRevealsAndNothingLocks(status: Int) {
        let world = asking(status: status)
        #expect(world.covered[20]?.remedy == .runningPassword)
        world.wait(1.m)
        #expect(world.commands == [Polkit.prompt.text])
        #expect(world.notices.contains(.login(rules: ["records"], succeeded: status == 0)))
        #expect(world.covered[20]?.remedy == (status == 0 ? nil : .password))
    }

    @Test(arguments: [Polkit.cannotAsk, ProcessExit.notRunnableStatus])
    func theLockerAsksWherePolkitCannot(status: Int) {
        let world = asking(status: status)
        world.wait(1.m)
        #expect(world.notices.contains(.locking(.reveal)))
        #expect(!world.notices.contains(.login(rules: ["records"], succeeded: false)))
        #expect(world.status.cleared == [10, 20])
        world.unlock()
        #expect(world.covered.isEmpty)
    }

    @Test(arguments: [(Polkit.cannotAsk, nil, true), (Polkit.cannotAsk, "policy", false), (1, nil, false)])
    func aClickStandsInOnlyForAUsersRuleWithNoPolkitAndNoLocker(status: Int, policy: String?, reveals: Bool) {
        let world = asking(
            status: status,
            rules: [
                .clinic {
                    $0.reveal = .password
                    $0.policy = policy
                }
            ])
        world.locker = .missing
        world.request(.lock)
        world.wait(1.m)
        world.send(.coverClicked(10))
        world.wait(20.s)
        #expect((world.covered[10] == nil) == reveals)
    }

    @Test func aRuleThatNeedsTheUnlockIsNotLiftedByThePassword() {
        let world = asking(status: 0, rules: [.clinic(), .records { $0.reveal = .password }])
        world.wait(1.m)
        #expect(world.commands == ["locker"])
        #expect(world.status.cleared == [10, 20])
    }

    @Test func theAgentsDialogIsExemptWhileItAsks() {
        let everything = Rule.clinic {
            $0.matches = [.className(Glob("*"))]
            $0.reveal = .password
        }
        let world = asking(status: 1, rules: [everything])
        world.open(.make(30, "Polkit-gnome-authentication-agent-1"))
        world.open(.make(40, "editor"))
        #expect(world.covered.keys.sorted() == [10, 20, 40])
        #expect(world.times(of: .desktop(.windows(.activate(30)))) == [3.m])
        world.wait(1.m)
        #expect(world.covered[30] != nil)
    }

    @Test func aUsersTitleRuleDoesNotCoverTheDialog() {
        let rule = Rule.records {
            $0.timeout = 2.m
            $0.reveal = .password
        }
        let world = asking(status: 1, rules: [rule])
        world.open(.page(30, "Records need a password") { $0.className = "lxqt-policykit-agent" })
        #expect(world.covered[30] == nil)
    }

    @Test func aWindowThatWasCoveredBeforeThePromptIsNoDialogOfIts() {
        let explorer = Rule.clinic {
            $0.name = "explorer"
            $0.matches = [.className(Glob("polkit-explorer"))]
        }
        let world = asking(status: 1, rules: [Self.rule, explorer])
        world.wait(1.m)
        world.open(.make(30, "polkit-explorer"))
        world.wait(3.m)
        world.send(.coverClicked(10))
        world.open(.make(30, "polkit-explorer") { $0.title = "Another title" })
        #expect(world.covered[10]?.remedy == .runningPassword)
        #expect(world.covered[30] != nil)
    }

    @Test func aPageIsNotExemptForAnAgentsClass() {
        let world = asking(status: 1)
        world.open(.page(30, "Records 3") { $0.className = "polkit" })
        #expect(world.covered[30] != nil)
    }
}
