import Foundation
import Testing

/// `xlull-start`, which keeps a daemon running for as long as the display lasts.
@Suite(.ownThreads) struct StartTests {
    @discardableResult
    private func awaitDaemon(on stage: Stage, otherThan last: pid_t? = nil) throws -> pid_t {
        var pid: pid_t?
        try until("a daemon") {
            pid = (try? Record(stage.xlull("--status", "--json").output))?.pid.map(pid_t.init)
            return pid != nil && pid != last
        }
        return try #require(pid)
    }

    private func awaitStandBy(of keepers: [Child]) throws {
        try until("a keeper to stand by") { keepers.contains { $0.errors.contains("stands by") } }
    }

    @Test func aKilledDaemonComesBackWithItsFlagsAndExitEndsBoth() throws {
        let stage = try Stage()
        let keeper = try stage.start("xlull-start", "--timeout", "7m")
        var pid = try awaitDaemon(on: stage)
        for number in [SIGKILL, SIGUSR1] {
            kill(pid, number)
            pid = try awaitDaemon(on: stage, otherThan: pid)
        }
        #expect(try Record(stage.run("xlull", "--status", "--json")).timeoutMs == 420_000)
        try stage.run("xlull", "--exit")
        #expect(try keeper.wait().status == 0)
    }

    @Test(arguments: [SIGKILL, SIGTERM])
    func itStandsByBesideAnotherDaemonAndTakesOver(number: Int32) throws {
        let stage = try Stage()
        let first = try stage.daemon()
        let keeper = try stage.start("xlull-start")
        try awaitStandBy(of: [keeper])
        first.process.signal(number)
        try awaitDaemon(on: stage, otherThan: first.process.pid)
        #expect(keeper.status == nil)
    }

    @Test(arguments: [true, false])
    func twoOfThemEndAtExitAndWithTheDisplay(isAsked: Bool) throws {
        let stage = try Stage()
        let keepers = [try stage.start("xlull-start"), try stage.start("xlull-start")]
        try awaitStandBy(of: keepers)
        keep(for: 1)
        if isAsked {
            try stage.run("xlull", "--exit")
        } else {
            try stage.stopServer()
        }
        for keeper in keepers { try keeper.wait() }
        #expect(stage.processes(named: "xlull").isEmpty)
    }

    @Test func aLockWithNoDaemonIsNotTakenForAnExit() throws {
        let stage = try Stage()
        let keeper = try stage.start("xlull-start")
        let first = try awaitDaemon(on: stage)
        try keeper.stop()
        kill(first, SIGKILL)
        try until("the daemon's end") { contents(of: "/proc/\(first)/cmdline").isEmpty }
        try stage.run("xlull", "--lock", "--locker", "i3lock -n")
        keeper.signal(SIGCONT)
        let second = try awaitDaemon(on: stage, otherThan: first)
        kill(second, SIGKILL)
        try awaitDaemon(on: stage, otherThan: second)
        #expect(keeper.status == nil)
    }

    @Test func badFlagsEndItWithTheDaemonsMessage() throws {
        let stage = try Stage()
        let keeper = try stage.start("xlull-start", "--timeot", "5m").wait()
        #expect(keeper.status == 2)
        #expect(keeper.errors.contains("--timeout"))
    }

    @Test func aRequestIsNotRepeated() throws {
        let stage = try Stage()
        #expect(try stage.start("xlull-start", "--status").wait().status == 3)
    }

    @Test func checkTellsOfAUnitThatNeverRuns() throws {
        let stage = try Stage()
        let warning = "xlull.service is enabled, but no daemon is running"
        #expect(try !stage.xlull("--check").errors.contains(warning))
        try stage.write(".config/systemd/user/graphical-session.target.wants/xlull.service", "")
        #expect(try stage.xlull("--check").errors.contains(warning))
        _ = try stage.daemon()
        #expect(try !stage.xlull("--check").errors.contains(warning))
    }

    @Test(arguments: [nil, "glibc.malloc.perturb=0"])
    func aCommandGetsTheUsersTunablesAndNotTheDaemons(tunables: String?) throws {
        let stage = try Stage()
        stage.environment["GLIBC_TUNABLES"] = tunables
        _ = try stage.daemon("--step", "100ms", "env >~/new; mv ~/new ~/environment", "true")
        try until("the step") { stage.has("environment") }
        let found = stage.lines(of: "environment").filter { $0.contains("TUNABLES") }
        #expect(found == (tunables.map { ["GLIBC_TUNABLES=" + $0] } ?? []))
    }

    @Test func withNoLockerASessionsDaemonStaysAndFailsOnTheScreen() throws {
        let stage = try Stage()
        let launcher = ["env", "PATH=" + Home.prefix + "/bin", "xlull-start"]
        let daemon = try Daemon(on: stage, [], launcher: launcher)
        // A short timeout would take the message away again for each new try.
        try stage.start("xlull", "--idle").wait()
        #expect(try daemon.failure() == "there is no lock command")
        try until("the message") { try stage.x.shows(Eyes.alarm) }
    }
}
