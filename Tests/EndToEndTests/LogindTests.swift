import CX11
import Foundation
import Testing

@Suite(.ownThreads) struct LogindTests {
    @Test(arguments: [
        ("active", ["--timeout", "1h"]), ("warning", ["--timeout", "1h", "--warn", "1h"]),
        ("grace", ["--timeout", "100ms", "--grace", "1h"]), ("locked", ["--timeout", "100ms"]),
        ("active", ["--start-disabled"]),
    ])
    func theScreenIsLockedBeforeEachSleep(state: String, flags: [String]) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        try stage.x.makeWindow()
        let daemon = try Daemon(on: stage, flags + ["--protect", "records", "--locker", "i3lock -n; true"])
        try until(state) { try daemon.status.state == state }
        for _ in 1...2 {
            try logind.fallAsleep()
            #expect(try stage.x.isKeyboardGrabbed)
            let status = try daemon.status
            #expect(status.confirmed == true)
            #expect(status.cleared?.count == 1)
            try logind.wake()
            try daemon.next("resume")
        }
        #expect(daemon.count("locking") == 1)
        #expect(daemon.count("sleep") == 2)
    }

    @Test func aMenuIsClosedAndTheLockerHoldsTheKeyboardBeforeSleep() throws {
        let stage = try Stage(.openbox)
        let logind = try Logind(on: stage)
        _ = try stage.openMenu()
        try until("the menu's window") { try !stage.x.windows(titled: "records").isEmpty }
        let daemon = try stage.daemon("--locker", "test -e /dev/fd/$XSS_SLEEP_LOCK_FD && exec i3lock -n")
        try logind.fallAsleep()
        #expect(try stage.x.windows(titled: "records").isEmpty)
        #expect(try stage.x.isKeyboardGrabbed)
        try daemon.next("locked")
        #expect(daemon.count("lock-failed") == 0)
    }

    @Test func theDelayIsTakenAgainThoughTheClocksTellOfTheWakeFirst() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon(launcher: stage.sleepy())
        try logind.fallAsleep()
        daemon.process.signal(SIGUSR1)
        try daemon.next("resume")
        try logind.wake()
        try until("the next delay") { try logind.isSleepDelayed }
        #expect(daemon.count("resume") == 1)
        #expect(!daemon.process.errors.contains("will not delay"))
    }

    @Test func aHintThatAKilledDaemonLeftIsNoLock() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        try logind.setLockedHint(true)
        let daemon = try stage.daemon("--timeout", "1s", "--grace", "1s")
        #expect(try daemon.next("locking").reason == "timeout")
        try daemon.awaitConfirmedLock()
        try until("the daemon's own hint") { try logind.hint("LockedHint") }
        try stage.unlock()
        try until("the hint to go") { try !logind.hint("LockedHint") }
    }

    @Test func sleepIsLetGoWhenNoLockComes() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage, limit: 1)
        let daemon = try stage.daemon("--locker", "sleep 999")
        let start = Date()
        try logind.fallAsleep()
        #expect(Date() >= start + 0.9)
        #expect(try daemon.status.confirmed == false)
    }

    @Test(arguments: ["i3lock -n", "i3lock", "xsecurelock"])
    func logindLocksAndUnlocksAndTheHintsFollow(locker: String) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon("--locker", locker)
        try until("xlull") { try logind.isSleepDelayed }
        try stage.run("sh", "-c", Logind.lock)
        #expect(try daemon.next("locking").reason == "logind")
        try daemon.awaitConfirmedLock()
        try until("LockedHint") { try logind.hint("LockedHint") }
        try stage.run("sh", "-c", Logind.unlock)
        try daemon.next("unlocked")
        try until("the hint to go") { try !logind.hint("LockedHint") }
        #expect(try !stage.x.isKeyboardGrabbed)
        #expect(daemon.count("locking") == 1)
    }

    @Test func anUnlockSignalFromAnyoneButLogindIsIgnored() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon("--timeout", "100ms")
        try until("both hints") { try logind.hint("LockedHint") && logind.hint("IdleHint") }
        let line = try stage.run("busctl", "list", "--unique").split(separator: "\n").first {
            $0.contains(" \(daemon.process.pid) ")
        }
        let name = String(try #require(line).prefix { $0 != " " })
        try stage.run(
            "busctl", "emit", "--destination", name, "/org/freedesktop/login1/session/c1",
            "org.freedesktop.login1.Session", "Unlock")
        try stage.x.tap("Shift_L")
        try until("the idle hint to go") { try !logind.hint("IdleHint") }
        keep(for: 0.5)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test func anotherProgramsLockedHintIsAPresumedLock() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon()
        try until("xlull") { try logind.isSleepDelayed }
        try logind.setLockedHint(true)
        #expect(try daemon.next("locked").confirmed == false)
        try logind.setLockedHint(false)
        #expect(try daemon.next("unlocked").confirmed == false)
    }

    @Test(arguments: [Logind.lock, "xset s activate", "xlull --lock", Logind.suspend], [true, false])
    func aCommandThatLeadsBackToXlullDoesNotLoop(command: String, isLocker: Bool) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let counted = "echo >>~/runs run; " + command
        let flags =
            isLocker
            ? ["--timeout", "1h", "--locker", counted]
            : ["--timeout", "1h", "--warn", "3599.5s", "--notifier", counted, "--locker", "i3lock"]
        let daemon = try Daemon(on: stage, flags + ["--start-disabled"])
        try until("xlull") { try logind.isSleepDelayed }
        try stage.start("xlull", isLocker ? "--lock" : "--enable")
        if isLocker {
            #expect(try daemon.failure().contains("nothing locked the screen"))
        } else {
            try daemon.next("locked")
        }
        try logind.wake()
        keep(for: 1)
        #expect(stage.lines(of: "runs").count == 1)
    }

    @Test func logindEndsTheSessionAndItsRestartIsSurvived() throws {
        let stage = try Stage()
        try stage.startBus("system")
        let daemon = try stage.daemon("--logoff-after", "100ms")
        try daemon.process.awaitOutput("logind is not running")
        let first = try Logind(on: stage)
        try until("xlull") { try first.isSleepDelayed }
        first.process.signal(SIGKILL)
        try first.process.wait()
        let second = try Logind(on: stage)
        try second.fallAsleep()
        try second.process.awaitOutput("Terminate")
    }

    @Test func whatIsMissingIsSaidInOneLineAndTheRestWorks() throws {
        for cause in ["there is no system bus", "logind has no session", "libsystemd.so.0 is not installed"] {
            let stage = try Stage()
            if cause != "there is no system bus" { _ = try Logind(on: stage) }
            // The dynamic loader gives up at the first file with the library's name, so an empty file hides the real
            // one.
            if cause.hasPrefix("lib") { try stage.write("lib/libsystemd.so.0", "") }
            let daemon = try stage.daemon(
                "--session", "c9", launcher: ["env", "LD_LIBRARY_PATH=\(stage.folder)/lib", "xlull"])
            try daemon.process.awaitOutput(cause)
            #expect(try stage.xlull("--lock").status == 0)
            #expect(daemon.process.errors.components(separatedBy: "lock-session").count == 2)
        }
    }

    @Test(arguments: [true, false])
    func aStoppedOrGrabbedServerKeepsNoLockerFromStarting(isStopped: Bool) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let x = try stage.x
        let window = x.makeWindow()
        let daemon = try stage.daemon("--protect", "records", "--locker", "echo >~/ran ran; exec i3lock -n")
        try until("xlull") { try logind.isSleepDelayed }
        defer { stage.server?.signal(SIGCONT) }
        if isStopped {
            try stage.server?.stop()
        } else {
            XGrabServer(x.display)
            x.sync()
        }
        try stage.run("sh", "-c", Logind.suspend)
        try until("the locker") { !stage.lines(of: "ran").isEmpty }
        stage.server?.signal(SIGCONT)
        XUngrabServer(x.display)
        x.sync()
        try until("the lock and the cover") {
            let status = try daemon.status
            return status.confirmed == true && status.cleared == [window]
        }
    }
}
