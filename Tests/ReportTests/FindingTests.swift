import Foundation
import IdleCore
import Report
import TestSupport
import Testing

/// Tests the cases that the seeded stories of `ReportPromiseTests` do not reach.
struct FindingTests {
    private let start = line(0, "started", "'timeout_ms':300000,'policy':null")

    @Test func theObjectHasTheDocumentedForm() throws {
        let expected = """
            {"ok":false,"skipped_lines":0,"notes":[],"desks":[{"host":"pc1","user":"u","locks":1,"proven":1,\
            "longest_open_idle_ms":900050,"findings":[{"kind":"late","time":"2026-03-02T00:15:00.050Z",\
            "text":"the desk stood open and idle for 15m; the limit was 5m"}]}]}

            """
        #expect(
            try Report.of([LogInMemory(lines: lateDay().dropLast())], now: 1_772_411_000_000)?.text(as: .json)
                == expected)
    }

    @Test(arguments: [(900_049, true), (900_050, false)])
    func aGivenLimitIsExact(milliseconds: Int, isLate: Bool) throws {
        #expect(try report(lateDay(), limit: .milliseconds(milliseconds)).hasFindings == isLate)
    }

    @Test func aLimitBelowTheTimeoutIsSaidToMissAbsences() throws {
        #expect(try report([start], limit: .seconds(60)).desks.first?.blindSpots == [.limitBelowTimeout, .openEnd])
    }

    @Test func onlyBesideAPolicyIsNoPolicyAFinding() throws {
        #expect(try report(lateDay(), lateDay(host: "pc2")).kinds == [[.late], [.late]])
        #expect(try report(lateDay(), lateDay(host: "pc2", policy: "'/p'")).kinds == [[.noPolicy, .late], [.late]])
        #expect(
            try report([line(0, "started", "'policy':'/p'"), line(9, "reloaded", "'policy':null")]).kinds == [
                [.noPolicy]
            ])
    }

    @Test func lostLinesAreAFindingAndMayHaveHeldTheExit() throws {
        #expect(try report([start, line(9, "started", "'lost_before':3")]).kinds == [[.lostLines]])
    }

    @Test func aTimeoutThatIsOffIsAsGoodAsDisabled() throws {
        #expect(
            try report([start, line(9, "set", "'timeout_ms':null"), line(99, "alive", "'timeout_ms':null")]).kinds == [
                [.disabled]
            ])
    }

    @Test(arguments: [("active", true), ("sleep", false), ("stopped", false)])
    func aDaemonThatFallsSilentWhileOthersGoOnWasKilled(lastEvent: String, isKilled: Bool) throws {
        let other = [0, 3600, 7200].map { line($0, "alive", host: "pc2") }
        #expect(try report([start, line(9, lastEvent)], other).kinds == [isKilled ? [.killed] : [], []])
    }

    @Test func aSilenceInTheMiddleIsSaid() throws {
        #expect(try report([start, line(9000, "active")]).desks.first?.blindSpots == [.silence, .openEnd])
    }

    @Test func aLogThatBeginsUnderALockIsNotLate() throws {
        let alive = line(0, "alive", "'state':'locked','idle_ms':9000000,'limit_ms':300000")
        #expect(try report([alive, line(9, "stopped", "'idle_ms':9009000,'limit_ms':300000")]).kinds == [[]])
    }

    @Test func aLogThatBeginsInTheGraceIsLate() throws {
        #expect(
            try report([line(0, "alive", "'state':'grace','idle_ms':9000000")], limit: .seconds(900)).kinds == [[.late]]
        )
    }

    @Test func timeBehindALockThatIsNotProvenCountsAsOpen() throws {
        let found = try report([
            start, line(300, "locked", "'idle_ms':300000"), line(2000, "absence", "'idle_ms':2000000"),
        ])
        #expect(found.kinds == [[.unproven, .late]])
        #expect(found.desks.map(\.longestOpenIdle) == [2_000_000])
    }

    @Test func aTimeoutWithNoLockerIsAsGoodAsDisabled() throws {
        let timeouts = [300, 900].map { line($0, "timeout", "'idle_ms':300000,'limit_ms':null") }
        #expect(try report([start] + timeouts).kinds == [[.disabled]])
    }

    @Test func aLogThatWasMovedHasLostLinesAndNoKill() throws {
        let move = line(9, "set", "'settings':{'audit-log':'/dev/null'}")
        #expect(try report([start, move, line(99, "started")]).kinds == [[.lostLines]])
    }

    @Test func aFileWithNoEventIsNamed() throws {
        #expect(try report(lateDay(), ["xz"]).text(as: .text).contains("Some files have no event"))
    }

    @Test func aLockerThatCrashesAndComesBackIsOneLockOnTime() throws {
        let found = try report([
            start, line(300, "locked", "'confirmed':true,'idle_ms':300000"),
            line(2000, "lock-failed", "'retrying':true"),
            line(2001, "locked", "'confirmed':true,'idle_ms':2001000"),
        ])
        #expect(found.kinds == [[]])
        #expect(found.desks.map(\.locks) == [1])
    }

    @Test func twoDisplaysOfOneUserAreOneDeskAndNoKill() throws {
        #expect(try report([start, start.replacing(":0\"", with: ":1\"")]).kinds == [[]])
    }

    @Test(arguments: [ReportRequest.Form.text, .json, .html])
    func namesStayText(form: ReportRequest.Form) throws {
        let name = #"</td><script>\u001b[2J\u202e\n"#
        let lines = [
            line(0, "disabled", "'by':{'user':'\(name)'}", host: name, user: name),
            line(1, "lock-failed", "'error':'\(name)'", host: name, user: name),
            line(2, "stopped", host: name, user: name),
        ]
        let text = try report(lines).text(as: form)
        #expect(text.contains(#"\u001b[2J\u202e\u000a"#))
        #expect(!text.unicodeScalars.contains { $0 == "\u{1b}" || $0 == "\u{202e}" })
        #expect(text.contains("<script") == (form != .html))
    }
}
