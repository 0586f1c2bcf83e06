import Foundation
import Testing

extension Trait where Self == ConditionTrait {
    fileprivate static var needsExitStatusOfAnyProcess: Self {
        .enabled(if: Kernel.tellsHowAnyProcessEnded, "before Linux 6.15 only its parent learns how a process ended")
    }
}

/// xlull learns how a lock ended from the locker's own process, whatever script or wrapper runs the locker.
@Suite(.ownThreads) struct LockEndTests {
    private static let hooks = ["--on-lock", "echo lock >>~/hooks", "--on-unlock", "echo unlock >>~/hooks"]

    private func script(round locker: String) -> String {
        "ulimit -c 0; echo before >>~/script; \(locker); echo after >>~/script"
    }

    @Test func aCrashInsideAScriptIsSeenWhereTheKernelTells() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", script(round: "i3lock -n"))
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try stage.signal(SIGSEGV, toAll: "i3lock")
        guard Kernel.tellsHowAnyProcessEnded else {
            #expect(try daemon.next("unlocked").how == "unknown")
            return
        }
        #expect(try daemon.next("lock-failed").error?.contains("SIGSEGV") == true)
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test(.needsExitStatusOfAnyProcess) func aLockerThatFailsToStartInsideAScriptIsAFailure() throws {
        let stage = try Stage()
        try stage.build("locker", as: "xtrlock")
        let daemon = try stage.daemon("--locker", script(round: "xtrlock -n >~/said"))
        try stage.start("xlull", "--lock")
        try until("the locker") { stage.lines(of: "said") == ["connected"] }
        #expect(try daemon.next("locked").confirmed == false)
        try stage.signal(SIGUSR1, toAll: "xtrlock")
        #expect(try daemon.next("lock-failed").error?.contains("exited with status 1") == true)
    }

    @Test(.needsExitStatusOfAnyProcess) func anErrorAfterTheProofIsRetriedOnceAndRevealsNothing() throws {
        let stage = try Stage()
        let x = try stage.x
        x.makeWindow()
        try stage.build("locker", as: "xtrlock")
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: script(round: "~/bin/xtrlock -b")))
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try stage.signal(SIGUSR1, toAll: "xtrlock")
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
        try stage.signal(SIGUSR1, toAll: "xtrlock")
        #expect(try daemon.failure().contains("exited with status"))
        try until("the cover") { x.shows(Eyes.cover) }
        keep(for: 0.3) { x.tap("a") }
        #expect(!x.shows(Eyes.red))
        #expect(daemon.count("restored") == 0)
    }

    @Test func aHelperThatTheScriptKillsIsNoCrash() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", "sleep 999 & i3lock -n; kill -KILL $!")
        for round in 1...3 {
            try stage.run("xlull", "--lock")
            try daemon.awaitProof(number: round)
            try stage.unlock()
            try daemon.next("unlocked")
            try until("the helper's end") { stage.processes(named: "sleep").isEmpty }
        }
        #expect(try daemon.status.state == "active")
        #expect(daemon.count("lock-failed") == 0)
    }

    @Test(.needsExitStatusOfAnyProcess, arguments: ["i3lock -n", "i3lock"])
    func anAdoptedLockerThatCrashesIsReplaced(locker: String) throws {
        let stage = try Stage()
        let x = try stage.x
        // The kernel reports an exit status once the process is reaped, which a container's first process may never do.
        try stage.build("reaper", as: "reaper")
        try stage.start("reaper", script(round: locker))
        try until("the lock screen") { x.isKeyboardGrabbed }
        let daemon = try stage.daemon()
        try daemon.awaitProof()
        try until("the shield") { x.isShieldUp }
        try stage.signal(SIGSEGV, toAll: "i3lock")
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test func aForkedLockerThatCrashesLongAfterItsScriptIsStartedAgain() throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", script(round: "i3lock"))
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try until("the script's end") { stage.lines(of: "script").last == "after" }
        keep(for: 1.5)
        try stage.signal(SIGSEGV, toAll: "i3lock")
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test(arguments: ["i3lock -n", "xsecurelock"])
    func aRequestToUnlockLetsTheScriptFinish(locker: String) throws {
        let stage = try Stage()
        let daemon = try stage.daemon("--locker", script(round: locker + "; sleep 0.3"))
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        #expect(try stage.xlull("--unlock").status == 0)
        #expect(try !stage.x.isKeyboardGrabbed)
        try until("the script's end") { stage.lines(of: "script") == ["before", "after"] }
    }

    @Test(arguments: ["exit", "signal", "request", "logind"])
    func theUnlockSaysHowAProvenLockEnded(how: String) throws {
        let stage = try Stage()
        let logind = how == "logind" ? try Logind(on: stage) : nil
        try stage.build("locker", as: "xtrlock")
        let daemon = try stage.daemon("--locker", "exec xtrlock -b")
        try until("xlull") { try logind?.isSleepDelayed ?? true }
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        switch how {
        case "exit": try stage.x.tap("Return")
        case "signal": try stage.signal(SIGTERM, toAll: "xtrlock")
        case "request": try stage.run("xlull", "--unlock")
        default: try stage.run("sh", "-c", Logind.unlock)
        }
        let unlocked = try daemon.next("unlocked")
        #expect(unlocked.how == how)
        #expect(unlocked.confirmed == true)
    }

    @Test func theEndOfALockThatWasOnlyPresumedIsUnconfirmedAndRevealsNothing() throws {
        let stage = try Stage()
        try stage.x.makeWindow()
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: "exec sleep 999"))
        try stage.start("xlull", "--lock")
        try daemon.next("locked")
        try stage.signal(SIGTERM, toAll: "sleep")
        let unlocked = try daemon.next("unlocked")
        #expect(unlocked.how == "signal")
        #expect(unlocked.confirmed == false)
        #expect(try daemon.status.cleared?.count == 1)
    }

    @Test(arguments: [true, false])
    func theHooksComeInPairsThroughACrash(doesRestartWork: Bool) throws {
        let stage = try Stage()
        let daemon = try Daemon(on: stage, Self.hooks + ["--locker", "test ! -e ~/broken && exec i3lock -n"])
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try until("on-lock") { stage.lines(of: "hooks") == ["lock"] }
        if !doesRestartWork { try stage.write("broken", "") }
        try stage.signal(SIGKILL, toAll: "i3lock")
        if doesRestartWork {
            try daemon.awaitProof(number: 2)
            try stage.unlock()
        } else {
            _ = try daemon.failure()
        }
        try until("on-unlock") { stage.lines(of: "hooks").contains("unlock") }
        keep(for: 0.3)
        #expect(stage.lines(of: "hooks") == ["lock", "unlock"])
    }
}
