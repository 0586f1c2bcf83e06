import Foundation
import Testing

/// Which session xlull serves, switches away from it, and its end.
@Suite(.ownThreads) struct LogindSessionTests {
    /// The mock logind puts every process in session c1. That resembles an xlull that was started from a console or a
    /// remote log-in, whose own session is not the display's.
    @Test func logOffEndsTheSessionThatShowsTheDisplay() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        try stage.run("sh", "-c", Logind.setting("Display", to: "s ''"))
        try logind.addSession("c2", showing: ":9999")
        try logind.addSession("c3", showing: stage.display)
        try stage.run("sh", "-c", Logind.setting("State", to: "s closing", of: "c3"))
        try logind.addSession("c35", showing: stage.display)
        try stage.run("sh", "-c", Logind.setting("State", to: "s online", of: "c35"))
        try logind.addSession("c4", showing: stage.display + ".0")
        let daemon = try stage.daemon("--logoff-after", "100ms")
        try until("xlull") { try logind.isSleepDelayed }
        try stage.run("xlull", "--lock")
        try daemon.next("logoff")
        try until("a session's end") { try !logind.endedSessions.isEmpty }
        let ended = try logind.endedSessions
        #expect(ended == ["c4"])
    }

    @Test func theSessionOfAnotherDisplayIsNeverServed() throws {
        let stage = try Stage()
        _ = try Logind(on: stage)
        try stage.run("sh", "-c", Logind.setting("Display", to: "s :9999"))
        try stage.daemon().process.awaitOutput("logind has no session for this display")
    }

    @Test func aNestedServerDoesNotTakeItsHostsSession() throws {
        let stage = try Stage()
        _ = try Logind(on: stage)
        try stage.run("sh", "-c", Logind.setting("Display", to: "s ''"))
        let nested = try stage.start("Xephyr", "-displayfd", "1", "-noreset", "-nolisten", "tcp")
        try until("Xephyr's display") { nested.output.hasSuffix("\n") }
        defer { nested.signal(SIGTERM) }
        let display = "DISPLAY=:" + nested.output.trimmingCharacters(in: .newlines)
        try stage.daemon(launcher: ["env", display, "xlull"]).process.awaitOutput("logind has no session")
    }

    @Test(arguments: [true, false])
    func aSwitchLocksOnlyUnderLockOnSwitch(isSet: Bool) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try Daemon(on: stage, ["--locker", "i3lock -n"] + (isSet ? ["--lock-on-switch"] : []))
        try until("xlull") { try logind.isSleepDelayed }
        try stage.run("sh", "-c", Logind.switchAway)
        if !isSet {
            keep(for: 0.5)
            try stage.run("xlull", "--lock")
        }
        #expect(try daemon.next("locking").reason == (isSet ? "switch" : "request"))
        try daemon.awaitProof()
    }

    @Test(arguments: [true, false])
    func aCommandThatOnlySwitchesAwayHasFailed(hasDaemon: Bool) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        try stage.write(".config/xlull/xlull.conf", "locker = \(Logind.switchAway)\n")
        if hasDaemon {
            _ = try Daemon(on: stage, [])
            try until("xlull") { try logind.isSleepDelayed }
        }
        let lock = try stage.xlull("--lock")
        #expect(lock.status == 1)
        #expect(lock.errors.contains("left the desk open"), "\(lock.errors)")
    }

    @Test(arguments: [SIGTERM, SIGKILL])
    func noHintOutlastsBothTheDaemonAndTheLock(number: Int32) throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let first = try stage.daemon("--timeout", "100ms")
        try until("both hints") { try logind.hint("LockedHint") && logind.hint("IdleHint") }
        first.process.signal(number)
        try first.process.wait()
        try stage.unlock()
        if number == SIGKILL { _ = try stage.daemon() }
        try until("LockedHint to go") { try !logind.hint("LockedHint") }
        try until("IdleHint to go") { try !logind.hint("IdleHint") }
    }

    /// systemd sends SIGTERM and then SIGHUP to every process of the session.
    @Test func aLogOffIsNoUnlock() throws {
        let stage = try Stage()
        _ = try Logind(on: stage)
        try stage.x.makeWindow()
        let daemon = try stage.daemon("--timeout", "100ms", "--logoff-after", "100ms", "--protect", "records")
        try daemon.next("logoff")
        try stage.unlock()
        for number in [SIGTERM, SIGHUP] { daemon.process.signal(number) }
        try daemon.process.wait()
        #expect(daemon.events.compactMap(\.event).suffix(2) == ["logoff", "stopped"])
    }

    /// The X server puts the windows of a dead window manager on top of all others. xtrlock has no opaque shield.
    @Test(arguments: ["i3lock -n", "xtrlock"])
    func aProgramThatOutlivesTheSessionStaysHidden(locker: String) throws {
        try repeatingIfLate {
            let desk = try Desk(.i3)
            try desk.stage.build("locker", as: "xtrlock")
            let daemon = try desk.stage.daemon("--locker", locker, "--logoff-after", "100ms", "--logoff", "true")
            try desk.stage.run("xlull", "--lock")
            try daemon.next("logoff")
            let begin = Date()
            daemon.process.signal(SIGTERM)
            try desk.stage.signal(SIGTERM, toAll: locker == "xtrlock" ? "xtrlock" : "i3lock")
            try desk.stage.signal(SIGKILL, toAll: "i3")
            try until("the manager's end") { desk.x.frame(of: desk.app.window) == desk.app.window }
            // The daemon waits only 3 seconds for the display to close.
            guard Date() < begin + 1 else { return false }
            try desk.awaitHidden()
            return true
        }
    }
}
