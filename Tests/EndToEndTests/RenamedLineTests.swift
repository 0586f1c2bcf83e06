import Foundation
import Testing

/// xautolock and xss-lock command lines that run xlull instead, in cases where the real programs have no counterpart.
@Suite(.ownThreads) struct RenamedLineTests {
    private static let xautolock = ["-time", "7", "-locker", "i3lock -n"]
    private static let xssLock = ["-l", "--", "i3lock", "-n"]

    private func awaitImitation(_ wanted: Set<Substring>, on stage: Stage, line: Int = #line) throws {
        try until("a daemon like \(wanted)", line: line) {
            try Set(stage.xlull("--check").output.matches(of: /\nlike = (\S+)/).map(\.1)) == wanted
        }
    }

    private func startPair(xautolockFirst: Bool, on stage: Stage) throws -> (xautolock: Child, xssLock: Child) {
        let first = try stage.start(["xlull"] + (xautolockFirst ? Self.xautolock : Self.xssLock))
        try awaitImitation([xautolockFirst ? "xautolock" : "xss-lock"], on: stage)
        let second = try stage.start(["xlull"] + (xautolockFirst ? Self.xssLock : Self.xautolock))
        try awaitImitation(["xautolock", "xss-lock"], on: stage)
        return xautolockFirst ? (first, second) : (second, first)
    }

    @Test(arguments: [true, false], [true, false])
    func eitherLineGoesOnWhenTheOtherEnds(xautolockFirst: Bool, isByMessage: Bool) throws {
        let stage = try Stage()
        let pair = try startPair(xautolockFirst: xautolockFirst, on: stage)
        #expect(try Record(stage.run("xlull", "--status", "--json")).timeoutMs == 420_000)
        try stage.run("xlull", "-disable")
        if isByMessage { try stage.run("xlull", "-exit") } else { pair.xautolock.signal(SIGKILL) }
        try pair.xautolock.wait()
        try awaitImitation(["xss-lock"], on: stage)
        #expect(try stage.xlull("-exit").status == 3)
        #expect(try Record(stage.run("xlull", "--status", "--json")).enabled == true)
        #expect(pair.xssLock.status == nil)
    }

    @Test(arguments: [true, false])
    func bothEndAtExitAndWithTheDisplay(isAsked: Bool) throws {
        let stage = try Stage()
        let lines = try [Self.xautolock, Self.xssLock].map { try stage.start(["xlull"] + $0) }
        try awaitImitation(["xautolock", "xss-lock"], on: stage)
        #expect(try stage.start(["xlull"] + Self.xautolock).wait().status == 1)
        if isAsked { try stage.run("xlull", "--exit") } else { try stage.stopServer() }
        #expect(try lines.map { try $0.wait().status } == [0, 0])
    }

    @Test func noQuestionActs() throws {
        let stage = try Stage()
        try stage.run("mkdir", "\(stage.folder)/bin")
        try stage.run("ln", "-s", Stage.binary, "\(stage.folder)/bin/xautolock")
        let daemon = try Daemon(on: stage, Self.xautolock)
        for message in ["-locknow", "-disable", "-exit"] { try stage.run("xlull", "--check", message) }
        #expect(daemon.events.map(\.event) == ["started"])
        try stage.run("xautolock", "-locknow")
        try daemon.awaitProof()
        #expect(try stage.run("env", "TMPDIR=\(stage.folder)", "xdg-screensaver", "status") == "enabled")
        #expect(try daemon.status.confirmed == true)
    }

    @Test func aRequestToLockNeverRunsASuspend() throws {
        let story = try Story()
        try story.startXAutolocksLine("xlull", "-time", "50", "-locker", "note suspend")
        keep(for: 1)
        try story.askLogindToLock()
        try story.awaitLockScreen()
        #expect(story.notes == [])
    }

    @Test func aLineWithNoFlagsIsToldOfResources() throws {
        let stage = try Stage()
        try stage.run("xrdb", "-nocpp", "-merge", stage.write("resources", "Xautolock.time: 3\n"))
        #expect(try stage.xlull("--check").errors.contains("X resources"))
        #expect(try stage.run("xlull", "--check", "-noclose").contains("timeout = 3m"))
    }
}
