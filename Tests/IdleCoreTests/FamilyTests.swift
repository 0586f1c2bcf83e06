import Testing

@testable import IdleCore

struct FamilyTests {
    private static let browser: [WindowInfo] = [
        .page(10, "Records") { $0.pid = 7 }, .page(11, "Lab results") { $0.pid = 7 },
        .make(20, "") { $0.pid = 7 }, .make(30, "dunst") { $0.kind = .notification }, .make(40, "editor"),
    ]

    private func world(_ windows: [WindowInfo], _ change: @escaping (inout Rule) -> Void = { _ in }) -> World {
        World(windows: windows) { $0.rules = [.records(change)] }
    }

    @Test(arguments: [Rule.Scope.window, .program])
    func theProgramScopeTakesEveryWindowOfTheProcessAndNotifications(scope: Rule.Scope) {
        let world = world(Self.browser) { $0.scope = scope }
        world.request(.clear)
        #expect(world.covered.keys.sorted() == (scope == .program ? [10, 11, 20, 30] : [10]))
        #expect(world.status.cleared == [10])
    }

    @Test func workInAPopupKeepsItsProgramAndAClickOnOneBringsItBack() {
        let world = world(Self.browser) {
            $0.scope = .program
            $0.timeout = 2.m
        }
        world.wait(1.m)
        world.use(11)
        world.wait(3.m)
        #expect(world.times(of: .cleared([10], rules: ["records"], reason: "window-timeout")) == [3.m])
        world.send(.coverClicked(20))
        #expect(world.covered.isEmpty)
    }

    @Test func whatWasCoveredWithAWindowStaysSoWhenThatClosesAndIsNotAskedToClose() {
        let world = world(Self.browser) {
            $0.scope = .program
            $0.action = .close
            $0.onClear = .shell("out")
        }
        world.request(.clear)
        world.close(10)
        #expect(world.covered.keys.sorted() == [11, 20, 30])
        #expect(!world.log.contains { if case .desktop(.windows(.uncover)) = $0.effect { true } else { false } })
        #expect(world.times(of: .desktop(.windows(.askToClose(11)))) == [])
        #expect(world.commands == ["out"])
        world.request(.restore)
        #expect(world.covered.isEmpty)
    }

    @Test(arguments: ["closes", "is withdrawn", "is disowned"], [true, false])
    func aDialogStaysProtectedWhenItsParent(fate: String, isClearedFirst: Bool) {
        let world = world([.page(10, "Records"), .make(20, "chooser") { $0.transientFor = 10 }])
        if isClearedFirst { world.request(.clear) }
        switch fate {
        case "closes": world.close(10)
        case "is withdrawn": world.open(.page(10, "Records") { $0.isOpen = false })
        default: world.open(.make(20, "chooser"))
        }
        if !isClearedFirst { world.request(.clear) }
        #expect(world.covered[20] != nil)
        world.send(.coverClicked(20))
        #expect(world.covered[20] == nil)
    }

    @Test(arguments: [true, false])
    func aWindowInTheTrayKeepsItsNewDialogsAndNotItsMenu(isClearedFirst: Bool) {
        let world = world([.page(10, "Records")])
        if isClearedFirst { world.request(.clear) }
        world.open(.page(10, "Records") { $0.isOpen = false })
        world.open(.page(20, "Reminder") { $0.transientFor = 10 })
        if !isClearedFirst { world.request(.clear) }
        world.open(
            .make(11, "") {
                $0.kind = .menu
                $0.transientFor = 10
            })
        #expect(world.covered[20] != nil)
        #expect(world.covered[11] == nil)
        world.send(.coverClicked(20))
        #expect(world.covered[20] == nil)
    }

    @Test func aMenuThatOpensBesideAClearedWindowBelongsToOneThatCanBeUsed() {
        let world = world([.page(10, "Records"), .page(11, "Lunch")])
        world.request(.clear)
        world.open(.make(12, "") { $0.kind = .menu })
        #expect(world.covered[12] == nil)
        world.close(11)
        world.open(.make(13, "") { $0.kind = .menu })
        #expect(world.covered[13] != nil)
    }

    @Test(arguments: [[10], [11], []] as [[WindowID]])
    func aMenuThatIsOpenAtTheClearIsSparedOnlyByTheFocusOfAnotherWindow(focusPath: [WindowID]) {
        let menu = WindowInfo.make(12, "") {
            $0.kind = .menu
            $0.focusPath = focusPath
        }
        let world = world([.page(10, "Records"), .page(11, "Lunch"), menu])
        world.request(.clear)
        #expect(world.times(of: .desktop(.windows(.closeMenus([12])))).isEmpty == (focusPath == [11]))
    }

    @Test func aBorderlessWindowIsCoveredAndNotClosed() {
        let world = world([.page(10, "Records"), .make(11, "") { $0.kind = .borderless }])
        world.obstruct(with: .viewer)
        world.request(.clear)
        #expect(world.covered[11] != nil)
        #expect(world.times(of: .desktop(.windows(.endGrabs([10, 11])))).count == 1)
        #expect(world.times(of: .desktop(.windows(.closeMenus([11])))) == [])
    }

    @Test func aWeakerRuleOnTheParentDoesNotFreeADialogFromAPolicy() {
        let windows: [WindowInfo] = [.make(10), .page(11, "Records") { $0.transientFor = 10 }]
        let world = World(windows: windows) { $0.rules = [.clinic(), .emr()] }
        world.request(.clear)
        world.send(.coverClicked(10))
        #expect(world.covered.keys.sorted() == [11])
    }

    @Test func aLockersPasswordDialogIsNoNotification() {
        let world = world(Self.browser) { $0.scope = .program }
        world.request(.clear)
        world.open(.make(50, "XScreenSaver") { $0.kind = .notification })
        #expect(world.covered[50] == nil)
    }
}
