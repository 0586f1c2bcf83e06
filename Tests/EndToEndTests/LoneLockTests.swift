import Foundation
import Testing

/// A `--lock` that finds no daemon locks by itself, beside others of its kind and beside a daemon that is starting.
@Suite(.ownThreads) struct LoneLockTests {
    @Test func manyLocksShareOneSlowLocker() throws {
        let stage = try Stage()
        let gate = Gate(on: stage)
        try gate.shut()
        let locker = "echo start >>~/starts; " + gate.before("i3lock -n")
        let locks = try (0..<8).map { _ in try stage.start("xlull", "--lock", "--locker", locker) }
        try gate.awaitCommand()
        keep(for: 2.5)
        gate.open()
        #expect(try locks.map { try $0.wait().status } == locks.map { _ in 0 })
        #expect(stage.lines(of: "starts") == ["start"])
    }

    @Test func aLockTriesItselfIfItsTwinIsKilled() throws {
        let stage = try Stage()
        let locker = "test -e ~/hung && exec i3lock -n; touch ~/hung; sleep 99"
        let first = try stage.start("xlull", "--lock", "--locker", locker)
        try until("the lock command") { stage.has("hung") }
        let second = try stage.start("xlull", "--lock", "--locker", locker)
        keep(for: 0.5)
        first.signal(SIGKILL)
        #expect(try second.wait().status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aLockDoesNotWaitOutAnotherLockCommand() throws {
        try repeatingIfLate {
            let stage = try Stage()
            let hung = try stage.start("xlull", "--lock", "--locker", "touch ~/hung; sleep 99")
            try until("the lock command") { stage.has("hung") }
            try stage.start("xlull", "--lock", "--locker", "touch ~/second; sleep 99")
            try until("the second lock command") { stage.has("second") }
            return hung.status == nil
        }
    }

    @Test func aLockOfNothingFailsThoughADaemonStartsMeanwhile() throws {
        let stage = try Stage()
        try stage.write(".config/xlull/xlull.conf", "locker = touch ~/ran")
        let first = try stage.start("xlull", "--lock")
        try until("the lock command") { stage.has("ran") }
        let second = try stage.start("xlull", "--lock")
        try until("the second to find no daemon") { second.isWaitingOnASocket }
        try stage.start("xlull")
        for lock in [first, second] {
            #expect(try lock.wait().status == 1)
            #expect(lock.errors.contains("nothing is known to have locked"))
        }
    }

    @Test func aLockThatHasEndedDoesNotStandInForANewOne() throws {
        let stage = try Stage()
        #expect(try stage.xlull("--lock", "--locker", "echo $$ >~/pid; exec i3lock -n").status == 0)
        kill(try #require(stage.lines(of: "pid").first.flatMap { pid_t($0) }), SIGTERM)
        try until("the unlock") { try !stage.x.isKeyboardGrabbed }
        #expect(try stage.xlull("--lock", "--locker", "i3lock -n").status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aStoppedTwinIsNotWaitedFor() throws {
        let stage = try Stage()
        let locker = "test -e ~/hung && exec i3lock -n; touch ~/hung; sleep 99"
        let first = try stage.start("xlull", "--lock", "--locker", locker)
        try until("the lock command") { stage.has("hung") }
        try first.stop()
        #expect(try stage.start("xlull", "--lock", "--locker", locker).wait(limit: 30).status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test(arguments: [SIGTERM, SIGINT]) func anInterruptedLockFails(signal: Int32) throws {
        let stage = try Stage()
        let gate = Gate(on: stage)
        try gate.shut()
        let lock = try stage.start("xlull", "--lock", "--locker", gate.before("i3lock -n"))
        try gate.awaitCommand()
        lock.signal(signal)
        #expect(try lock.wait().status == 1)
    }

    @Test func aDaemonThatStartsWaitsForTheLock() throws {
        try repeatingIfLate {
            let stage = try Stage()
            let gate = Gate(on: stage)
            try gate.shut()
            try stage.start("xlull", "--lock", "--locker", gate.before("i3lock -n"))
            try gate.awaitCommand()
            let begin = Date()
            try stage.start("xlull", "--locker", "i3lock -n")
            keep(for: 0.5)
            let early = try stage.xlull("--status").status
            guard Date() < begin + 1.4 else { return false }
            #expect(early == 3)
            gate.open()
            try until("the daemon") { try stage.xlull("--status").status == 0 }
            return true
        }
    }
}
