import CX11
import Foundation
import Testing

/// No pixel and no key gets past the shield, and the shield never stays up longer than it is needed.
@Suite(.ownThreads) struct ShieldTests {
    @Test(arguments: ["i3lock -n", "xsecurelock"], [Stage.Manager.openbox, .i3, .picom, .xfwm4])
    func aCrashShowsNothingAndPassesNoKey(locker: String, manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        let gate = Gate(on: desk.stage)
        let daemon = try desk.stage.daemon("--locker", gate.before(locker))
        try desk.lock(with: daemon)
        try gate.shut()
        try desk.stage.signal(SIGSEGV, toLockerOf: locker)
        try desk.pry(until: "the next try") { gate.isWaitedAt }
        // A key that is held down is a grab of the keyboard, which must not be taken for a lock screen's.
        desk.x.key("y", down: true)
        desk.pry(for: 0.3)
        desk.x.key("y", down: false)
        gate.open()
        try desk.pry(until: "the next lock") { daemon.proofs == 2 }
        #expect(daemon.count("unlocked") == 0)
        try desk.stage.signal(SIGTERM, toLockerOf: locker)
        try desk.expectFocusBackAndNothingLeaked()
        guard manager != .xfwm4 else { return }
        desk.x.tap("Super_L", "d")
        try until("the window manager's binding to work again") { desk.stage.has("bound") }
    }

    /// The window appears after the probe that proves the lock, and before the shield is up to hear of it.
    @Test func aLockScreenThatAppearsJustBeforeTheShieldGetsAShieldThatHidesTheDesk() throws {
        let desk = try Desk()
        try desk.stage.build("locker", as: "xtrlock")
        let gate = Gate(on: desk.stage)
        let daemon = try desk.stage.daemon(
            "--locker", gate.before("env -u LD_PRELOAD xtrlock -b -l"),
            launcher: desk.stage.preloading("hesitant") + ["xlull"])
        try desk.lock(with: daemon)
        try gate.shut()
        try desk.stage.signal(SIGSEGV, toAll: "xtrlock")
        try desk.pry(until: "the next try") { gate.isWaitedAt }
        desk.expectNothingLeaked()
    }

    /// The stand-in for xtrlock does not resize its window when the screen grows.
    @Test(arguments: ["i3lock -n", "xtrlock -b"])
    func aScreenThatGrowsShowsNothing(locker: String) throws {
        let stage = try Stage()
        let x = try stage.x
        x.paintRoot()
        try stage.build("locker", as: "xtrlock")
        try stage.run("xrandr", "--newmode", "small", "0", "400", "0", "0", "400", "300", "0", "0", "300")
        try stage.run("xrandr", "--addmode", "screen", "small")
        try stage.run("xrandr", "--output", "screen", "--mode", "small")
        let daemon = try stage.daemon("--locker", locker)
        try stage.run("xlull", "--lock")
        try until("the shield") { x.isShieldOverDesk }
        let growth = try stage.start("xrandr", "--output", "screen", "--mode", "800x600")
        var hasShown = false
        try until("the screen to grow") {
            let hasGrown = growth.status != nil
            if x.shows(Eyes.red) { hasShown = true }
            return hasGrown
        }
        keep(for: 0.3) { if x.shows(Eyes.red) { hasShown = true } }
        #expect(x.place(of: x.root).width == 800)
        #expect(!hasShown)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test func aSecondXScreenIsHiddenToo() throws {
        let stage = try Stage(serverFlags: ["-screen", "1", "400x300x24"])
        let x = try stage.x
        let second = x.paintRoot(ofScreen: 1)
        let daemon = try stage.daemon()
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try until("the second screen to be black") { x.pixels(of: second, stride: 1).allSatisfy { $0 == 0 } }
        try stage.unlock()
        try until("the second screen") { x.pixels(of: second).allSatisfy { $0 == Eyes.red } }
    }

    @Test(arguments: [false, true])
    func aScriptsScreenshotIsOfTheDesk(hasViewer: Bool) throws {
        let desk = try Desk()
        if hasViewer { _ = try Holder(.viewer, on: desk.stage) }
        let daemon = try desk.stage.daemon("--locker", "xwd -root -silent >~/shot; i3lock -n")
        try desk.lock(with: daemon)
        let colors = try desk.stage.run("sh", "-c", "xwdtopnm ~/shot | pnmdepth 255 | ppmhist -noheader")
        #expect(
            colors.split(separator: "\n").contains {
                $0.split(whereSeparator: \.isWhitespace).starts(with: ["255", "0", "0"])
            })
    }

    @Test(arguments: [("xtrlock", Stage.Manager.openbox), ("xtrlock -t", .picom)])
    func aSeeThroughLockerShowsTheDeskAndItsCrashPassesNoKey(locker: String, manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        let x = desk.x
        let gate = Gate(on: desk.stage)
        try desk.stage.build("locker", as: "xtrlock")
        let daemon = try desk.stage.daemon("--locker", gate.before(locker))
        try desk.stage.run("xlull", "--lock")
        try daemon.awaitProof()
        var wasHidden = false
        keep(for: 1.5) { if !x.shows(Eyes.red) { wasHidden = true } }
        #expect(!wasHidden)
        try gate.shut()
        try desk.stage.signal(SIGSEGV, toAll: "xtrlock")
        try until("the next try") {
            x.tap("z")
            return gate.isWaitedAt
        }
        gate.open()
        try daemon.awaitProof(number: 2)
        try until("the desk, through the next locker") { x.shows(Eyes.red) }
        x.tap("Return")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test(arguments: [Stage.Manager.none, .i3, .dwm, .bspwm])
    func itGoesAtTheUnlockAndTheFocusReturns(_ manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        try desk.lock(with: desk.stage.daemon())
        try desk.stage.unlock()
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test(arguments: [false, true])
    func itGoesWithTheDaemonAndTheLockScreenStays(isKilled: Bool) throws {
        let desk = try Desk()
        let daemon = try desk.stage.daemon()
        try desk.lock(with: daemon)
        if isKilled { daemon.process.signal(SIGKILL) } else { try desk.stage.run("xlull", "--exit") }
        try desk.pry(until: "the shield to go") { !desk.x.isShieldUp }
        desk.pry(for: 0.2)
        try desk.stage.unlock()
        try desk.awaitShown()
        try desk.use()
        desk.expectNothingLeaked()
    }

    @Test(arguments: [false, true])
    func aNotificationShowsOverTheLockOnlyIfWanted(isWanted: Bool) throws {
        let desk = try Desk(.picom)
        let stage = desk.stage
        // dunst blends its background, which changes the colour's lowest bit.
        let isShown = { desk.x.shows { $0 & 0xf0f0f0 == 0x00f000 } }
        try stage.startBus("session")
        try stage.start(
            "dunst", "-config", stage.write("dunstrc", "[urgency_normal]\nbackground = \"#00ff00\"\ntimeout = 0\n"))
        try stage.awaitSessionService("org.freedesktop.Notifications")
        try desk.lock(with: Daemon(on: stage, ["--locker", "i3lock -n"] + (isWanted ? ["--show-notifications"] : [])))
        try stage.start("notify-send", "Results", "Private")
        if isWanted { return try until("the notification", isShown) }
        var hasShown = false
        try until("dunst's window") {
            if isShown() { hasShown = true }
            return !desk.x.windows(titled: "Dunst").isEmpty
        }
        keep(for: 1, every: 0.01) { if isShown() { hasShown = true } }
        #expect(!hasShown)
        try stage.unlock()
        try until("the notification, after the unlock", isShown)
    }
}
