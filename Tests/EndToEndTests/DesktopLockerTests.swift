import CX11
import Foundation
import Testing

/// MATE's screensaver, as an example of a desktop's own lock screen. `scripts/test --desktops` tests whole desktops.
@Suite(.ownThreads) struct DesktopLockerTests {
    private static let service = "org.mate.ScreenSaver"

    private let desk: Desk
    private var stage: Stage { desk.stage }

    init() throws {
        desk = try Desk()
        stage.environment["XDG_CURRENT_DESKTOP"] = "MATE"
        stage.environment["GSETTINGS_BACKEND"] = "keyfile"
        try stage.startBus("session")
        try stage.run("gsettings", "set", "org.mate.screensaver", "lock-enabled", "false")
    }

    @discardableResult
    private func startScreensaver() throws -> Child {
        let screensaver = try stage.start("mate-screensaver")
        try stage.awaitSessionService(Self.service)
        // The screensaver takes its name well before it answers a call.
        try stage.run("mate-screensaver-command", "--query")
        return screensaver
    }

    private func startDaemon(_ flags: String...) throws -> Daemon {
        try Daemon(on: stage, ["--protect", "class=records"] + flags)
    }

    private func setActive(_ isActive: Bool) throws {
        try stage.run("mate-screensaver-command", isActive ? "--activate" : "--deactivate")
    }

    @Test(arguments: [[], ["--locker", "desktop"], ["--locker", "mate-screensaver-command --lock"]])
    func itLocksWithTheDesktopWhichMayStartLater(flags: [String]) throws {
        let daemon = try Daemon(on: stage, ["--protect", "class=records"] + flags)
        let screensaver = try startScreensaver()
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try desk.awaitHidden()
        #expect(["i3lock", "xsecurelock"].flatMap(stage.processes).isEmpty)
        #expect(try daemon.status.cleared == [desk.app.window])
        try stage.run("xlull", "--unlock")
        try daemon.next("restored")
        try desk.expectFocusBackAndNothingLeaked()
        #expect(screensaver.status == nil)
    }

    @Test func aBlankClearsTheWindowsButIsNoLockAndLiftsNoSeal() throws {
        try startScreensaver()
        let daemon = try startDaemon("--reveal", "unlock")
        try setActive(true)
        #expect(try daemon.next("locked").confirmed == false)
        try daemon.next("cleared")
        try setActive(false)
        try daemon.next("restored")
        try stage.run("xlull", "--clear")
        try setActive(true)
        try daemon.next("locked")
        try setActive(false)
        #expect(try daemon.next("unlocked").confirmed == false)
        keep(for: 0.5) { #expect(!desk.x.shows(Eyes.red)) }
        #expect(daemon.proofs == 0)
    }

    @Test func aDaemonThatStartsUnderABlankDoesNotLockIt() throws {
        try startScreensaver()
        try setActive(true)
        try until("the blank's grabs") { desk.x.isKeyboardGrabbed && desk.x.isPointerGrabbed }
        try desk.awaitHidden()
        let daemon = try startDaemon()
        #expect(try daemon.next("locked").confirmed == false)
        try daemon.next("cleared")
        keep(for: 1) { #expect(daemon.proofs == 0) }
        try setActive(false)
        try daemon.next("restored")
    }

    @Test func besideItACoverStillEndsAViewersGrabs() throws {
        try startScreensaver()
        let daemon = try startDaemon()
        let viewer = try Eyes(stage.display)
        let window = viewer.makeWindow()
        try until("the viewer's window") { viewer.isViewable(window) }
        viewer.grabKeyboard(on: window)
        XGrabPointer(viewer.display, window, 0, 0, GrabModeAsync, GrabModeAsync, 0, 0, 0)
        try stage.run("xlull", "--clear")
        try until("both grabs to end") { !desk.x.isKeyboardGrabbed && !desk.x.isPointerGrabbed }
        #expect(try daemon.status.cleared?.contains(window) == true)
    }

    @Test func besideItALauncherStillGetsItsEscape() throws {
        try startScreensaver()
        let daemon = try startDaemon()
        try stage.start("sh", "-c", "echo one | rofi -dmenu")
        try until("rofi's grab") { desk.x.isKeyboardGrabbed }
        try stage.run("xlull", "--lock", "--require-lock")
        #expect(daemon.count("lock-failed") == 0)
    }

    @Test(arguments: [true, false], ["--deactivate", "--unlock"])
    func tellingItToGoLiftsNoSealOfAPolicy(isPolicys: Bool, flag: String) throws {
        try startScreensaver()
        let rule = try stage.write("rule.conf", "[protect records]\nclass = records\nreveal = unlock\n")
        let daemon = try Daemon(on: stage, [isPolicys ? "--policy" : "--config", rule])
        try desk.lock(with: daemon)
        try stage.run("mate-screensaver-command", flag)
        #expect(try daemon.next("unlocked").how == "request")
        #expect(try daemon.status.sealed == (isPolicys ? ["records"] : []))
    }

    @Test(arguments: [0, 1]) func aLockThatIsSwitchedOffFailsAloudAndTheFallbackLocks(settingsDelay: Int) throws {
        try stage.run("gsettings", "set", "org.mate.lockdown", "disable-lock-screen", "true")
        try startScreensaver()
        #expect(try stage.xlull("--check").errors.contains("switched off"))
        let slow = try stage.write("gsettings", "#!/bin/sh\nsleep \(settingsDelay); exec /usr/bin/gsettings \"$@\"\n")
        chmod(slow, 0o755)
        stage.environment["PATH"] = "\(stage.folder):\(stage.environment["PATH"] ?? "")"
        let daemon = try startDaemon()
        // The daemon would choose the fallback locker until it has heard from the screensaver.
        try setActive(true)
        try daemon.next("locked")
        try setActive(false)
        try daemon.next("unlocked")
        try stage.run("xlull", "--lock")
        let error = try #require(try daemon.next("lock-failed").error)
        #expect(error.contains("switched off"))
        try daemon.awaitProof()
        #expect(!["i3lock", "xsecurelock"].flatMap(stage.processes).isEmpty)
    }

    @Test func itsDeathIsNoUnlock() throws {
        let screensaver = try startScreensaver()
        let daemon = try startDaemon()
        try desk.lock(with: daemon)
        screensaver.signal(SIGKILL)
        try desk.pry(until: "another lock") { daemon.proofs == 2 }
        #expect(daemon.count("unlocked") == 0)
        desk.expectNothingLeaked()
    }

    @Test func checkNamesItAndItsOwnTimeout() throws {
        try stage.run("gsettings", "set", "org.mate.session", "idle-delay", "7")
        let screensaver = try startScreensaver()
        let report = try stage.run("xlull", "--check", "--timeout", "3m")
        #expect(report.contains("# desktop: mate-screensaver (pid \(screensaver.pid)); xlull locks with it"))
        #expect(report.contains("# desktop's own timeout: 7m; xlull's: 3m"))
    }
}
