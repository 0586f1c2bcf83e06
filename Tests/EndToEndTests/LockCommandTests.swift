import CX11
import Foundation
import Testing

/// Each row of the table of lock commands, with real lockers and real menus.
@Suite(.ownThreads) struct LockCommandTests {
    @Test(arguments: [
        "i3lock -n", "i3lock", "xsecurelock", "setsid -f i3lock -n", "sleep 999 & i3lock -n", "i3lock -n; exit 3",
    ])
    func aLockHoldsUntilItsScreenIsGone(locker: String) throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        x.makeWindow()
        let daemon = try stage.daemon("--protect", "records", "--locker", locker)
        #expect(try stage.xlull("--lock").status == 0)
        // After a handover, --lock waits only briefly, so it may return before the lock is confirmed.
        if locker.hasPrefix("setsid") { try daemon.awaitConfirmedLock() }
        #expect(x.isKeyboardGrabbed)
        x.tap("Shift_L")
        #expect(try stage.xlull("--lock").status == 0)
        keep(for: 1)
        let status = try daemon.status
        #expect(status.state == "locked")
        #expect(status.confirmed == true)
        #expect(daemon.count("locking") == 1)
        try stage.signal(SIGTERM, toAll: locker == "xsecurelock" ? "xsecurelock" : "i3lock")
        try daemon.next("restored")
        #expect(daemon.count("lock-failed") == 0)
    }

    @Test func aCommandThatLocksNothingRunsOnceAnAbsence() throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        let daemon = try stage.daemon(
            "--timeout", "300ms", "--protect", "records", "--locker", "echo $XLULL_REASON >>~/runs")
        try until("the end of the wait for a lock") { try daemon.status.state == "grace" }
        #expect(stage.lines(of: "runs") == ["timeout"])
        #expect(try !stage.x.shows(Eyes.red))
        try stage.xlull("--disable")
        try stage.x.tap("a")
        try daemon.next("restored")
    }

    @Test(arguments: [
        ("no-such-locker", "was not found", 1), ("exit 3", "exited with status 3", 3),
        ("kill -SEGV $$", "died of SIGSEGV", 3),
    ])
    func aFailureIsReportedEverywhereAndLosesNobodysWork(locker: String, cause: String, tries: Int) throws {
        let stage = try Stage()
        let x = try stage.x
        let window = x.makeWindow()
        let daemon = try stage.daemon(
            "--protect", "records", "--locker", locker, "--on-lock-failure", "echo \"$XLULL_ERROR\" >~/error")
        let client = try stage.xlull("--lock")
        #expect(client.status == 1)
        #expect(client.errors.contains(cause))
        #expect(try daemon.failure().contains(cause))
        try daemon.process.awaitErrors(cause)
        #expect(daemon.count("lock-failed") == tries)
        if tries == 1 { try daemon.process.awaitErrors("is not installed") }
        #expect(daemon.process.errors.contains("is not installed") == (tries == 1))
        try until("the hook and the message") {
            stage.lines(of: "error").first?.contains(cause) == true && x.shows(Eyes.alarm)
        }
        #expect(!stage.processes(named: "xlull-painter").isEmpty)
        x.point(at: window)
        x.tap("a")
        #expect(try daemon.status.cleared == [window])
        x.click()
        try until("the window") { x.shows(Eyes.red) }
        x.point(at: try #require(x.windows(titled: "xlull message").first))
        x.click()
        try until("the message and its painter to go") {
            !x.shows(Eyes.alarm) && stage.processes(named: "xlull-painter").isEmpty
        }
    }

    @Test(arguments: [["--locker", "false"], ["--locker", "sleep 999", "--require-lock"]])
    func theFallbackLocks(flags: [String]) throws {
        let stage = try Stage()
        let daemon = try Daemon(on: stage, flags + ["--fallback-locker", "i3lock -n"])
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try daemon.status.confirmed == true)
        try until("the unseen command's end") { stage.processes(named: "sleep").isEmpty }
    }

    @Test func aCommandThatIsNeverSeenStopsHoldingTheStateAtInput() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", "sleep 999")
        #expect(try stage.xlull("--lock").status == 0)
        let status = try daemon.status
        #expect(status.state == "locked")
        #expect(status.confirmed == false)
        try stage.x.tap("a")
        #expect(try daemon.failure().contains("no lock screen"))
        #expect(try daemon.status.state == "active")
    }

    @Test(arguments: [("i3lock -n", SIGSEGV), ("i3lock", SIGKILL), ("xsecurelock", SIGABRT)])
    func aCrashedLockerIsStartedAgain(locker: String, signal: Int32) throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        let daemon = try stage.daemon("--protect", "records", "--locker", "ulimit -c 0; " + locker)
        try stage.run("xlull", "--lock")
        try daemon.awaitConfirmedLock()
        try stage.signal(signal, toAll: String(locker.prefix { $0 != " " }))
        #expect(try daemon.next("lock-failed").retrying == true)
        try daemon.awaitConfirmedLock()
        #expect(try stage.x.isKeyboardGrabbed)
        #expect(daemon.count("restored") == 0)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test(arguments: ["i3lock -n", "i3lock", "xsecurelock", "i3lock -n; true"])
    func anOpenMenuIsClosed(locker: String) throws {
        let stage = try Stage(.openbox)
        _ = try stage.openMenu()
        let daemon = try stage.daemon("--timeout", "1s", "--locker", locker)
        try until("a confirmed lock") { try daemon.status.confirmed == true }
        let status = try daemon.status
        #expect(try #require(status.idleMs) >= 1000)
        #expect(daemon.count("inhibited") == 0)
    }

    @Test func aFullScreenLauncherIsOnlyAMenu() throws {
        let stage = try Stage(.openbox)
        let rofi = try stage.start("rofi", "-show", "run", "-theme-str", "window { fullscreen: true; }")
        try until("rofi") { try stage.x.isKeyboardGrabbed && !stage.x.windows(titled: "rofi - run").isEmpty }
        let daemon = try stage.daemon()
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try daemon.next("locking").reason == "request")
        try rofi.wait()
        #expect(!stage.processes(named: "i3lock").isEmpty)
    }

    @Test func aGrabThatCannotBeBrokenIsAFailureEvenIfTheCommandHidesIt() throws {
        let stage = try Stage()
        let x = try stage.x
        x.grabKeyboard(on: x.root)
        let daemon = try stage.daemon("--locker", "xsecurelock; true")
        #expect(try stage.xlull("--lock").status == 1)
        #expect(try daemon.failure().contains("held the keyboard"))
    }

    @Test(arguments: [["i3lock", "-n"], ["i3lock"], ["xsecurelock"]])
    func aLockScreenThatTheUserStartedIsAdopted(locker: [String]) throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        let daemon = try stage.daemon(
            "--start-disabled", "--timeout", "1s", "--warn", "500ms", "--protect", "records", "--locker", "touch ~/ran")
        try stage.start(locker)
        try until("the lock screen and its grab") { try stage.x.isKeyboardGrabbed && !stage.x.shows(Eyes.red) }
        try stage.run("xlull", "--enable")
        try daemon.next("locked")
        #expect(daemon.count("cleared") == 1)
        #expect(daemon.count("warning") == 0)
        #expect(access(stage.folder + "/ran", F_OK) != 0)
        try stage.run("xlull", "--unlock")
        try until("the locker's end") { stage.processes(named: locker[0]).isEmpty }
        try daemon.next("restored")
    }

    @Test(arguments: [SIGTERM, SIGKILL])
    func theLockScreenOutlivesTheDaemonAndTheNextAdoptsIt(signal: Int32) throws {
        let stage = try Stage()
        let first = try stage.daemon()
        try stage.run("xlull", "--lock")
        first.process.signal(signal)
        try first.process.wait()
        #expect(try stage.daemon().next("locking").reason == "adopted")
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aWindowAboveTheLockScreenIsNoUnlockAndALockerThatIgnoresSIGTERMCanBeEnded() throws {
        let stage = try Stage()
        let x = try stage.x
        // A locker that, unlike i3lock, does not raise itself again.
        let locker = """
            import signal, tkinter
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            top = tkinter.Tk(); top.overrideredirect(True); top.geometry("800x600+0+0"); top.wait_visibility()
            top.grab_set_global(); top.mainloop()
            """
        let daemon = try stage.daemon("--", "/usr/bin/python3", "-c", locker)
        try stage.run("xlull", "--lock")
        XMoveResizeWindow(x.display, x.makeWindow(), 0, 0, 800, 600)
        keep(for: 1) { x.tap("Shift_L") }
        #expect(daemon.count("unlocked") == 0)
        #expect(x.isKeyboardGrabbed)
        #expect(try stage.xlull("--unlock").status == 0)
        #expect(!x.isKeyboardGrabbed)
    }

    @Test func lockWorksWithNoDaemon() throws {
        let stage = try Stage()
        #expect(try stage.xlull("--lock", "--locker", "false").status == 1)
        #expect(try stage.xlull("--lock", "--locker", "xlull --lock --locker true").status == 1)
        try stage.write(".config/xlull/xlull.conf", "locker = false\nnow-locker = i3lock -n")
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func lockSaysThatARunningDaemonDoesNotUseItsSettings() throws {
        let stage = try Stage()
        _ = try stage.daemon()
        let client = try stage.xlull("--lock", "--locker", "touch ~/ran")
        #expect(client.status == 0)
        #expect(client.errors.contains("are not used"))
        #expect(!stage.has("ran"))
        #expect(try stage.xlull("--lock").errors.isEmpty)
    }

    @Test func forcingTheScreensaverLocksAndItsOwnTimeoutDoesNot() throws {
        let stage = try Stage()
        let daemon = try stage.daemon()
        try stage.run("xset", "s", "1", "0")
        try until("the server's screensaver") { try stage.x.isScreenSaverOn }
        keep(for: 0.5)
        #expect(try daemon.status.state == "active")
        try stage.run("xset", "s", "0", "s", "reset", "s", "activate")
        #expect(try daemon.next("locking").reason == "screensaver")
    }

    @Test func aLogOffCommandRunsAfterAConfirmedLock() throws {
        let stage = try Stage()
        let daemon = try stage.daemon(
            "--timeout", "200ms", "--logoff-after", "1s", "--logoff", "echo $XLULL_REASON >~/bye")
        let locked = try daemon.next("locked").date
        try until("the log-off, in spite of input") {
            try stage.x.move(by: 1)
            return stage.lines(of: "bye") == ["logoff"]
        }
        #expect(try daemon.next("logoff").date >= locked + 0.9)
    }
}
