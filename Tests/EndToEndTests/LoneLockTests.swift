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

    @Test func aLockTriesItselfIfTheOneBeforeItFails() throws {
        let stage = try Stage()
        let gate = Gate(on: stage)
        try gate.shut()
        let first = try stage.start("xlull", "--lock", "--locker", gate.before("false"))
        try gate.awaitCommand()
        let second = try stage.start("xlull", "--lock", "--locker", "i3lock -n")
        keep(for: 0.5)
        gate.open()
        #expect(try first.wait().status == 1)
        #expect(try second.wait().status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aLockThatHasEndedDoesNotStandInForANewOne() throws {
        let stage = try Stage()
        #expect(try stage.xlull("--lock", "--locker", "echo $$ >~/pid; exec i3lock -n").status == 0)
        kill(try #require(stage.lines(of: "pid").first.flatMap { pid_t($0) }), SIGTERM)
        try until("the unlock") { try !stage.x.isKeyboardGrabbed }
        #expect(try stage.xlull("--lock", "--locker", "i3lock -n").status == 0)
        #expect(try stage.x.isKeyboardGrabbed)
    }

    @Test func aStoppedLockIsNotWaitedFor() throws {
        let stage = try Stage()
        let gate = Gate(on: stage)
        try gate.shut()
        let first = try stage.start("xlull", "--lock", "--locker", gate.before("i3lock -n"))
        try gate.awaitCommand()
        try first.stop()
        #expect(try stage.start("xlull", "--lock", "--locker", "i3lock -n").wait(limit: 30).status == 0)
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
        let stage = try Stage()
        let gate = Gate(on: stage)
        try gate.shut()
        try stage.start("xlull", "--lock", "--locker", gate.before("i3lock -n"))
        try gate.awaitCommand()
        try stage.start("xlull", "--locker", "i3lock -n")
        keep(for: 2.5)
        #expect(try stage.xlull("--status").status == 3)
        gate.open()
        try until("the daemon") { try stage.xlull("--status").status == 0 }
    }
}
