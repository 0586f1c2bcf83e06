import Testing

@testable import IdleCore

/// Tests the desktops' own lock screens. xlull asks the desktop to lock, listens for the result, and does not
/// interfere.
struct DesktopTests {
    private let world = World.with(.stays) { $0.prefersDesktop = true }

    private var shields: Int {
        world.log.count { if case .desktop(.shield(.some)) = $0.effect { true } else { false } }
    }

    private var redraws: Int {
        world.log.count { if case .desktop(.redraw) = $0.effect { true } else { false } }
    }

    @Test(arguments: ["mate-screensaver", "xfce4-screensaver", "cinnamon-screensaver", "ksmserver", "gnome-shell"])
    func itLocksAtTheTimeoutAndRestoresAfterThePassword(name: String) throws {
        let desktop = try #require(world.startDesktop(name))
        world.wait(10.m + 1.s)
        #expect(world.status.isConfirmed)
        #expect(world.lockTimes.isEmpty)
        #expect(world.covered[10] != nil)
        #expect((shields == 0) == desktop.profile.quirks.contains(.guardsItself))
        #expect(redraws == (name == "cinnamon-screensaver" ? 1 : 0))
        world.unlock()
        world.wait(1.s)
        #expect(world.unlocks == [.unlocked(wasConfirmed: true, .unknown)])
        #expect(world.covered.isEmpty)
    }

    @Test func cinnamonsBlankScreenIsRedrawnOnce() throws {
        try #require(world.startDesktop("cinnamon-screensaver")).activate(locks: false)
        world.deliver()
        world.wait(1.m)
        #expect(!world.status.isConfirmed)
        #expect(redraws == 1)
    }

    @Test func itsOwnLockIsUnconfirmedUntilTheTimeoutAsksAndGetsNoKey() throws {
        try #require(world.startDesktop("ksmserver")).activate(locks: false)
        world.deliver()
        #expect(world.notices.contains(.cleared([10], rules: ["emr"], reason: "lock")))
        world.wait(9.m)
        #expect(!world.status.isConfirmed)
        world.wait(61.s)
        #expect(world.display.holdingLocker != nil)
        #expect(world.notices.filter { $0 == .confirmed || $0 == .locked(isConfirmed: true) } == [.confirmed])
        #expect(world.means.isEmpty)
    }

    @Test func gnomeIsAskedOnlyOnceTheWayIsClear() {
        world.startDesktop("gnome-shell")
        world.display.isDeskFocused = true
        world.obstruct(with: .heldButton)
        world.inspect = { [unowned world] in if case .lockDesktop = $0 { #expect(world.means == ["windows"]) } }
        world.request(.lock)
        world.wait(5.s)
        #expect(world.status.isConfirmed)
    }

    @Test func typingUnderItsOwnLockRestoresNothing() throws {
        try #require(world.startDesktop()).activate(locks: true)
        world.deliver()
        for _ in 0..<5 {
            world.input()
            world.wait(1.s)
        }
        #expect(world.covered[10] != nil)
        world.unlock()
        #expect(world.covered.isEmpty)
    }

    @Test func aBlankThatWinsTheGrabsFromARequestIsAskedAgain() throws {
        let desktop = try #require(world.startDesktop())
        let obstacle = world.obstruct(with: .rootGrab)
        world.request(.lock)
        world.wait(3.s)
        world.inspect = { [unowned world] in
            if case .report(.locked(isConfirmed: true), _) = $0 { #expect(world.display.holdingLocker != nil) }
        }
        world.display.disconnect(obstacle)
        desktop.activate(locks: false)
        world.deliver()
        world.wait(1.s)
        #expect(world.status.isConfirmed)
    }

    @Test(arguments: [true, false])
    func aLockThatIsSwitchedOffGivesWayToTheFallback(isBlank: Bool) throws {
        let desktop = try #require(world.startDesktop())
        desktop.isSwitchedOff = true
        if isBlank { desktop.activate(locks: false) }
        world.request(.lock)
        world.wait(5.s)
        #expect(world.status.isConfirmed)
        #expect(world.display.holdingLocker?.name == "i3lock")
    }

    @Test(arguments: [137, 143])
    func theEndOfItsProcessIsNoUnlock(status: Int) {
        world.startDesktop()
        world.request(.lock)
        world.wait(5.s)
        world.unlock(status: status)
        world.wait(5.s)
        #expect(world.unlocks.isEmpty)
        #expect(world.display.holdingLocker?.name == "i3lock")
    }
}
