import Foundation
import Testing

/// Under `xlull-start`, the daemon's death shows nothing, passes no key, and loses nothing.
@Suite(.ownThreads) struct SurvivalTests {
    private let kept = ["xlull-start"]

    private func killAndPry(_ daemon: Daemon, at desk: Desk, with number: Int32 = SIGKILL) throws {
        let starts = daemon.count("started")
        try daemon.kill(with: number)
        try desk.pry(until: "a successor") { daemon.count("started") > starts }
        desk.pry(for: 0.3)
    }

    @Test(arguments: Stage.Manager.kinds)
    func aClearedWindowStaysSoWithItsTitleAndItsHooksRunOnce(_ manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        desk.triesBinding = false
        let daemon = try desk.stage.daemon(
            "--on-clear", "echo clear >>~/hooks", "--on-restore", "echo restore >>~/hooks", launcher: kept)
        try desk.stage.run("xlull", "--set", "--protect", "records")
        try desk.stage.run("xlull", "--clear")
        try desk.awaitHidden()
        for _ in 0..<3 { try killAndPry(daemon, at: desk) }
        #expect(desk.x.title(of: desk.app.window) == "Hidden by xlull")
        try desk.stage.run("xlull", "--restore")
        try desk.expectFocusBackAndNothingLeaked()
        #expect(desk.x.title(of: desk.app.window) == "Record 7")
        try until("both hooks") { desk.stage.lines(of: "hooks") == ["clear", "restore"] }
    }

    @Test(arguments: Stage.Manager.kinds)
    func theLockerAndTheDaemonCanCrashTogether(_ manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        let daemon = try desk.stage.daemon(
            "--on-lock", "echo lock >>~/hooks", "--on-unlock", "echo unlock >>~/hooks", launcher: kept)
        try desk.lock(with: daemon)
        try killAndPry(daemon, at: desk)
        try daemon.kill()
        try desk.stage.signal(SIGKILL, toAll: "i3lock")
        try desk.pry(until: "another proof") { daemon.proofs == 2 }
        try desk.stage.unlock()
        try desk.expectFocusBackAndNothingLeaked()
        try until("both hooks") { desk.stage.lines(of: "hooks") == ["lock", "unlock"] }
    }

    @Test func aRequestToLockBetweenTwoDaemonsWaitsForTheSecond() throws {
        try repeatingIfLate {
            let stage = try Stage()
            let daemon = try stage.daemon(launcher: kept)
            try daemon.process.stop()
            let pid = try daemon.kill()
            try until("the daemon's end") { contents(of: "/proc/\(pid)/cmdline").isEmpty }
            let begin = Date()
            let lock = try stage.start("xlull", "--lock")
            keep(for: 0.3)
            daemon.process.signal(SIGCONT)
            try daemon.next("started")
            let wasInTime = Date() < begin + 1.5
            #expect(try lock.wait().status == 0)
            if wasInTime { #expect(try daemon.next("locking").reason == "request") }
            return wasInTime
        }
    }

    @Test(arguments: [("xlull-start", "--lock"), ("xlull-start", "--clear"), ("xlull", "--lock")])
    func aRequestToHideTheDeskOutlivesTheDaemonThatTookIt(program: String, flag: String) throws {
        try repeatingIfLate {
            let desk = try Desk(.none)
            let file = try desk.stage.write("xlull.conf", "locker = i3lock -n\n[protect records]\nclass = records\n")
            let daemon = try desk.stage.daemon("--config", file, launcher: [program])
            let pid = try daemon.kill(with: SIGSTOP)
            try until("the daemon to stop") { isStopped(pid_t(pid)) }
            let request = try desk.stage.start(["xlull", flag] + (flag == "--lock" ? ["--config", file] : []))
            try until("the request to wait for its answer") { request.isWaitingOnASocket || request.status != nil }
            guard isStopped(pid_t(pid)) else { return false }
            let death = Date()
            kill(pid_t(pid), SIGKILL)
            if program == "xlull-start" { try daemon.next("started") }
            guard Date() < death + 1.5 else { return false }
            #expect(try request.wait().status == 0)
            try desk.awaitHidden()
            return true
        }
    }

    @Test(arguments: [("xlull-start", "--lock"), ("xlull-start", "--clear"), ("xlull", "--lock"), ("xlull", "--idle")])
    func aRequestToHideTheDeskContinuesAJobThatWasStopped(program: String, flag: String) throws {
        let desk = try Desk(.none)
        let daemon = try desk.stage.daemon("--locker", "i3lock -n", "--protect", "class=records", launcher: [program])
        let job = [daemon.process.pid, pid_t(try #require(daemon.status.pid))]
        killpg(daemon.process.pid, SIGSTOP)
        try until("the job to stop") { job.allSatisfy(isStopped) }
        try desk.stage.run("xlull", flag)
        try desk.awaitHidden()
        #expect(!job.contains(where: isStopped))
    }

    @Test(arguments: ["--clear", "--idle"])
    func aRequestToHideTheDeskOutlivesAnUnlockThatTheDaemonHadNotSeen(flag: String) throws {
        let desk = try Desk(.none)
        let daemon = try desk.stage.daemon("--locker", "i3lock -n", "--protect", "class=records")
        try desk.stage.run("xlull", "--lock")
        try daemon.process.stop()
        try desk.stage.signal(SIGTERM, toAll: "i3lock")
        try until("the locker's end") { try !desk.stage.x.isKeyboardGrabbed }
        try desk.stage.run("xlull", flag)
        try daemon.next("unlocked")
        #expect(try daemon.status.cleared?.count == 1)
        try desk.awaitHidden()
    }

    @Test func aRequestToLockOutlivesADaemonThatIsExiting() throws {
        let desk = try Desk(.none)
        let daemon = try desk.stage.daemon("--step", "200ms", "touch ~/done", "touch ~/undoing; sleep 3")
        try until("the step") { desk.stage.has("done") }
        try daemon.kill(with: SIGTERM)
        try until("its undo") { desk.stage.has("undoing") }
        try desk.stage.run("xlull", "--lock", "--locker", "i3lock -n")
        try desk.awaitHidden()
    }

    @Test func anUndoCommandThatAsksForALockDoesNotWaitForTheExit() throws {
        try repeatingIfLate {
            let stage = try Stage()
            let daemon = try stage.daemon("--step", "200ms", "touch ~/done", "xlull --lock 2>~/errors; touch ~/undone")
            try until("the step") { stage.has("done") }
            let begin = Date()
            try daemon.kill(with: SIGTERM)
            try until("its undo") { stage.has("undone") }
            guard Date() < begin + 2.9 else { return false }
            #expect(stage.lines(of: "errors") == ["xlull: the daemon is exiting"])
            return true
        }
    }

    @Test func aSleepThatIsAnnouncedBetweenTwoDaemonsWaitsForTheLock() throws {
        let stage = try Stage()
        let logind = try Logind(on: stage)
        let daemon = try stage.daemon(launcher: kept)
        try until("xlull's delay inhibitor") { try logind.isSleepDelayed }
        // logind's messages arrive in order, so once the daemon has seen LockedHint, it also has the inhibitor.
        try logind.setLockedHint(true)
        try daemon.next("locked")
        try logind.setLockedHint(false)
        try daemon.process.stop()
        try daemon.kill()
        try stage.run("sh", "-c", Logind.suspend)
        #expect(try logind.isSleepDelayed)
        daemon.process.signal(SIGCONT)
        try until("the release of the delay inhibitor") { try !logind.isSleepDelayed }
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aScreenThatHasFailedClosedStaysShut() throws {
        let desk = try Desk()
        let daemon = try desk.stage.daemon("--locker", "exit 1", "--fail-closed", launcher: kept)
        #expect(try desk.stage.xlull("--lock").status == 1)
        try until("the shield") { desk.x.isShieldUp }
        for _ in 0..<3 { try killAndPry(daemon, at: desk) }
        try desk.stage.run("xlull", "--unlock")
        try desk.expectFocusBackAndNothingLeaked()
    }

    @Test func thePolicysPasswordLiftsItsSealThoughAnotherDaemonStartedTheLocker() throws {
        let desk = try Desk()
        let policy = try desk.stage.sealingPolicy(locker: desk.stage.lenientI3lock())
        let daemon = try desk.stage.daemon("--policy", policy, launcher: kept)
        try desk.lock(with: daemon)
        try daemon.kill()
        try daemon.next("started")
        try desk.stage.typePassword()
        #expect(try daemon.next("unlocked").how == "exit")
        try desk.awaitShown()
    }

    @Test func aSignalUnderAPolicyAgainstExitingShowsNothing() throws {
        let desk = try Desk(.none)
        let daemon = try desk.stage.daemon("--protect", "records", "--allow-exit", "no", launcher: kept)
        try desk.stage.run("xlull", "--clear")
        try killAndPry(daemon, at: desk, with: SIGTERM)
        desk.expectNothingLeaked()
    }

    @Test func theCountThePauseAndTheInhibitorsGoOn() throws {
        let stage = try Stage()
        try stage.startBus("session")
        let step =
            "[step]\nafter = 100ms\nrun = echo dim >>~/steps\nundo = echo undim >>~/steps\nignore-inhibitors = yes"
        let daemon = try stage.daemon("--config", stage.write("step", step), launcher: kept)
        try daemon.next("step")
        try stage.awaitSessionService("org.freedesktop.ScreenSaver")
        let holders = try [
            stage.start("xlull", "--inhibit", "talk", "--", "sleep", "999"),
            stage.start("/usr/bin/python3", Stage.fixtures + "/inhibit.py", "/ScreenSaver", "player", "1"),
        ]
        try until("both inhibitors") { try daemon.status.inhibitors?.count == 2 }
        try stage.run("xlull", "--set", "--timeout", "45m", "--for", "1h")
        let before = try daemon.status
        try daemon.kill()
        try daemon.next("started")
        try until("both inhibitors again") { try daemon.status.inhibitors?.count == 2 }
        #expect(try daemon.status.idleMs ?? 0 >= before.idleMs ?? .max)
        #expect(try daemon.status.timeoutMs == 2_700_000)
        for holder in holders { holder.signal(SIGKILL) }
        try until("their ends") { try daemon.status.inhibitors?.isEmpty == true }
        try stage.run("xlull", "--disable", "--for", "1h")
        try until("the undo") { stage.lines(of: "steps") == ["dim", "undim"] }
        try daemon.kill()
        try daemon.next("started")
        #expect(try daemon.status.enabled == false)
    }

    @Test func aStepThatWasStartedInTheDaemonsLastMomentRunsOnce() throws {
        let stage = try Stage()
        let mark = "MARK=\"\(stage.folder)/died\""
        let daemon = try stage.daemon(
            "--step", "500ms", "echo dim >>~/steps", "echo undim >>~/steps",
            launcher: stage.preloading("stillborn", defining: mark) + kept)
        try daemon.next("started")
        try until("the successor's answer") { try stage.xlull("--disable").status == 0 }
        try until("the undo") { stage.lines(of: "steps").last == "undim" }
        #expect(stage.lines(of: "steps") == ["dim", "undim"])
    }

    @Test func withNoSuccessorTheOwnerHasTheDeskBack() throws {
        let desk = try Desk()
        try desk.stage.run("sh", "-c", "mkdir ~/own && cp \"$0\" \"$0-start\" ~/own", Stage.binary)
        let daemon = try desk.stage.daemon(
            "--locker", "exit 1", "--fail-closed", launcher: [desk.stage.folder + "/own/xlull-start"])
        #expect(try desk.stage.xlull("--lock").status == 1)
        desk.stage.remove("own/xlull")
        try daemon.kill()
        try desk.expectFocusBackAndNothingLeaked()
        #expect(daemon.process.status == nil)
    }

    @Test func theKeeperOutlivesAHangUpAndAKilledConnection() throws {
        let desk = try Desk()
        let daemon = try desk.stage.daemon("--protect", "records", launcher: kept)
        try desk.stage.run("xlull", "--clear")
        daemon.process.signal(SIGHUP)
        desk.x.killDaemonsConnection()
        try daemon.next("started")
        #expect(try daemon.status.cleared == [desk.app.window])
    }

    @Test func theOtherLineOfAPairCountsFromTheSuccessorsStart() throws {
        let desk = try Desk(.none)
        let daemon = try desk.stage.daemon("--transfer-sleep-lock", "--", "i3lock", "-n", launcher: kept)
        let partner = try desk.stage.start("xlull", "-time", "10", "-locker", "i3lock -n", "--protect", "records")
        try partner.awaitOutput("has joined")
        try desk.stage.run("xlull", "--clear")
        try partner.stop()
        try killAndPry(daemon, at: desk)
        desk.expectNothingLeaked()
    }

    @Test func aKeeperThatHasMissedAnExitEndsToo() throws {
        let stage = try Stage()
        let first = try stage.daemon(launcher: kept)
        let second = try stage.start("xlull-start")
        try second.awaitOutput("stands by")
        try first.process.stop()
        let pid = try first.kill()
        try stage.x.killDaemonsConnection()
        try until("the second keeper's daemon") { (try? first.status.pid) ?? pid != pid }
        try stage.run("xlull", "--exit")
        first.process.signal(SIGCONT)
        #expect(try first.process.wait().status == 0)
    }

    @Test func aDaemonThatIsKilledWhileItExitsStaysGone() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--step", "100ms", "true", "touch ~/undoing; sleep 2", launcher: kept)
        let second = try stage.start("xlull-start")
        try second.awaitOutput("stands by")
        try daemon.next("step")
        let pid = try #require(try daemon.status.pid)
        try stage.start("xlull", "--exit")
        try until("the undo") { stage.has("undoing") }
        kill(pid_t(pid), SIGKILL)
        #expect(try daemon.process.wait().status == 0)
        #expect(try second.wait().status == 0)
    }
}
