import Foundation
import Testing

/// Each test plays one story with one command line, under the real program and under xlull. Both must run the same
/// commands in the same order.
@Suite(.ownThreads) struct SameStoryTests {
    private static let xautolocks = ["xautolock", "xlull"]
    private static let xssLocks = ["xss-lock", "xlull"]

    // MARK: xautolock

    @Test(arguments: xautolocks)
    func aCommandThatDeclinesIsAskedAgainAfterAnotherWarning(program: String) throws {
        let story = try Story()
        let guarded = "note ask; test $(grep -c ask ~/notes) = 1 || note lock i3lock -n"
        try story.startXAutolocksLine(
            program, "-time", "2", "-locker", guarded, "-notify", "30", "-notifier", "note warn")
        #expect(try story.notes(5) == ["warn", "ask", "warn", "ask", "lock"])
        try story.awaitLockScreen()
    }

    @Test(arguments: xautolocks)
    func theKillerRepeatsUnderALockerThatXCannotSee(program: String) throws {
        let story = try Story()
        try story.startXAutolocksLine(
            program, "-time", "1", "-locker", "note lock sleep 999", "-killtime", "10", "-killer", "note kill")
        #expect(try story.notes(3) == ["lock", "kill", "kill"])
    }

    @Test(arguments: xautolocks)
    func resourcesFillInWhatTheLineLeavesOut(program: String) throws {
        let story = try Story()
        let resources = "Xautolock.time: 50\nXautolock.locker: note resource i3lock -n\n"
        try story.stage.run("xrdb", "-nocpp", "-merge", story.stage.write("resources", resources))
        try story.startXAutolocksLine(program, "-time", "1")
        #expect(try story.notes(1) == ["resource"])
    }

    @Test(arguments: xautolocks)
    func besideXSSLockARequestToLockRunsOneLocker(program: String) throws {
        let story = try Story()
        try story.startXSSLocksLine("xss-lock", "--", "note", "lock", "i3lock", "-n")
        try story.startXAutolocksLine(program, "-time", "50", "-locker", "note nap")
        keep(for: 1)
        try story.askLogindToLock()
        try story.awaitLockScreen()
        keep(for: 1)
        #expect(story.notes == ["lock"])
    }

    // MARK: xss-lock

    @Test(arguments: xssLocks, [["xdotool", "key", "shift"], ["xset", "s", "reset"]])
    func theNotifierGetsSIGHUPAtInputOrAReset(program: String, action: [String]) throws {
        let story = try Story()
        try story.startXSSLocksLine(program, saver: ["1", "600"], "-n", "dim", "--", "note", "lock")
        #expect(try story.notes(1) == ["dim"])
        try story.stage.start(action).wait()
        #expect(try story.notes(2) == ["dim", "HUP"])
    }

    @Test(arguments: xssLocks)
    func theServerDoesNotBlankUnderTheNotifier(program: String) throws {
        let story = try Story()
        try story.stage.x.makeWindow()
        try story.startXSSLocksLine(program, saver: ["1", "600"], "-n", "dim", "--", "note", "lock")
        _ = try story.notes(1)
        keep(for: 0.5)
        #expect(try story.stage.x.shows(Eyes.red))
    }

    @Test(arguments: xssLocks)
    func theSecondStageFollowsANotifierThatLocks(program: String) throws {
        let story = try Story()
        try story.startXSSLocksLine(program, saver: ["1", "3"], "-n", "note lock i3lock", "--", "note", "suspend")
        #expect(try story.notes(2) == ["lock", "suspend"])
        try story.awaitLockScreen()
    }

    @Test(arguments: xssLocks, [true, false])
    func withNoTimeoutOnlySleepLocks(program: String, ignoresServer: Bool) throws {
        let story = try Story()
        if ignoresServer {
            try story.startXSSLocksLine(program, saver: ["1"], "--ignore-xss", "--", "note", "lock", "i3lock", "-n")
            try story.stage.run("xset", "s", "activate")
        } else {
            try story.startXSSLocksLine(program, saver: ["off"], "--", "note", "lock", "i3lock", "-n")
        }
        keep(for: 2)
        #expect(story.notes == [])
        try story.logind.fallAsleep()
        #expect(try story.notes(1) == ["lock"])
    }

    // MARK: Both

    private static let pairs = [["xautolock", "xss-lock"], ["xlull", "xlull"]]

    @Test(arguments: pairs, [true, false])
    func aPairLocksAtTheTimeOfXsetWhereThatComesFirst(programs: [String], dims: Bool) throws {
        let story = try Story()
        try story.startXSSLocksLine(programs[1], "-n", dims ? "dim" : "true", "--", "note", "lock", "i3lock", "-n")
        try story.startXAutolocksLine(programs[0], "-time", "60", "-locker", "note late")
        try story.stage.x.move(by: 1)
        try story.stage.run("xset", "s", "2", dims ? "2" : "0")
        #expect(try story.notes(dims ? 3 : 1).filter { $0 != "TERM" } == (dims ? ["dim", "lock"] : ["lock"]))
        try story.awaitLockScreen()
    }

    @Test(arguments: pairs)
    func aPairKeepsIgnoringTheServer(programs: [String]) throws {
        let story = try Story()
        try story.startXSSLocksLine(programs[1], "--ignore-xss", "--", "note", "lock", "i3lock", "-n")
        try story.startXAutolocksLine(programs[0], "-time", "60", "-locker", "note late")
        try story.stage.run("xset", "s", "1")
        keep(for: 2)
        try story.stage.run("xset", "s", "activate")
        keep(for: 1)
        #expect(story.notes == [])
    }

    @Test func aTakeoverDuringTheNotifierDoesNotStartItsCycleAgain() throws {
        let story = try Story()
        let xautolock = try story.startXAutolocksLine("xlull", "-time", "60", "-locker", "note late")
        try story.startXSSLocksLine("xlull", "-n", "dim", "--", "i3lock", "-n")
        try until("the pair") { try story.stage.xlull("--check").output.contains("on-xset = timeout") }
        try story.stage.run("xset", "s", "1", "600")
        #expect(try story.notes(1) == ["dim"])
        xautolock.signal(SIGTERM)
        try story.awaitLockScreen()
    }

    @Test func theLineThatStaysHasBeenCountingAllAlong() throws {
        let story = try Story()
        let xssLock = try story.startXSSLocksLine("xlull", "--", "i3lock", "-n")
        let xautolock = try story.startXAutolocksLine("xlull", "-time", "60", "-locker", "true")
        try story.stage.x.move(by: 1)
        keep(for: 1)
        xssLock.signal(SIGTERM)
        var status: Record?
        try until("the takeover") {
            status = try? Record(story.stage.xlull("--status", "--json").output)
            return status?.pid == Int(xautolock.pid)
        }
        #expect(status?.idleMs ?? 0 >= 1000)
    }

    @Test(arguments: pairs)
    func xautolocksLineStaysDisabledWhenXSSLocksEnds(programs: [String]) throws {
        let story = try Story()
        let xssLock = try story.startXSSLocksLine(programs[1], "--", "note", "lock", "i3lock", "-n")
        try story.startXAutolocksLine(programs[0], "-time", "3", "-locker", "note timeout")
        try story.tell(programs[0], "-disable")
        // On a busy machine the timeout may have expired before the request to disable arrived.
        keep(for: 2)
        let earlier = story.notes
        xssLock.signal(SIGKILL)
        keep(for: 8)
        #expect(story.notes == earlier)
        try story.tell(programs[0], "-enable")
        #expect(try story.notes(earlier.count + 1).last == "timeout")
    }

    @Test(
        arguments: [["xautolock", "xss-lock"], ["xlull", "xlull"], ["xautolock", "xlull"], ["xlull", "xss-lock"]],
        [Logind.lock, Logind.suspend])
    func theTimeoutsCommandLeadsToXSSLocksLocker(programs: [String], command: String) throws {
        let story = try Story()
        try story.startXSSLocksLine(programs[1], "--", "note", "lock", "i3lock", "-n")
        let line = try story.startXAutolocksLine(programs[0], "-time", "2", "-locker", "note ask \(command)")
        #expect(try story.notes(2) == ["ask", "lock"])
        try story.awaitLockScreen()
        keep(for: 1)
        #expect(story.notes.count { $0 == "lock" } == 1)
        #expect(line.status == nil)
        #expect(!line.errors.contains("NOT locked"))
    }
}
