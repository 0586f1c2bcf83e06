import Foundation
import Report
import TestSupport
import Testing

/// Tests the reading of logs in the forms in which real systems keep them.
struct ReadingTests {
    private func journalLine(_ message: String, tag: String = "xlull") throws -> String {
        let fields = ["__CURSOR": "s=1", "_HOSTNAME": "pc1", "SYSLOG_IDENTIFIER": tag, "MESSAGE": message]
        return String(decoding: try JSONEncoder().encode(fields), as: UTF8.self)
    }

    @Test(arguments: [
        "", "Mar  2 09:00:01 pc1 xlull[41]: ", "2026-03-02T09:00:01.123456+01:00 pc1 xlull[41]: ",
        "Mar 02 09:00:01 pc1 xlull: ", "[  12.5] pc1 xlull[41]: ", "<86>1 2026-03-02T09:00:01Z pc1 xlull 41 - - ",
        #"<86>1 2026-03-02T09:00:01Z pc1 xlull 41 - [meta sequenceId="1"] "#,
        "/var/log/auth.log:Mar  2 09:00:01 pc1 xlull[41]: ",
    ])
    func aPrefixAndCRLFChangeNothing(prefix: String) throws {
        var lines = lateDay().map { prefix + $0 + "\r" }
        lines[0] = "\u{feff}" + lines[0]
        #expect(try report(lines).text(as: .json) == report(lateDay()).text(as: .json))
    }

    @Test func theJournalsJSONChangesNothing() throws {
        #expect(try report(lateDay().map { try journalLine($0) }).text(as: .json) == report(lateDay()).text(as: .json))
    }

    @Test func anOldLineGetsItsHostFromSyslog() throws {
        let old = lateDay(host: nil)
        #expect(try report(old.map { "Mar  2 09:00:01 pc7 xlull[41]: " + $0 }).desks.map(\.host) == ["pc7"])
        #expect(try report(old.map { try journalLine($0) }).desks.map(\.host) == ["pc1"])
        #expect(try report(old).desks.map(\.blindSpots) == [[.noHost, .oldRelease, .stopped]])
    }

    @Test func otherLinesAreCountedAndNotBelieved() throws {
        let forged = line(950, "disabled")
        let others = [
            "-- Boot 1f2e --", "Mar  2 09:00:01 pc1 sshd[9]: Invalid user xlull[1]: " + forged,
            "Mar  2 09:00:01 pc1 xlullish[9]: " + forged, try journalLine(forged, tag: "sshd"),
            "Mar  2 09:00:01 pc1 xlull[41]: xlull: there is no system bus",
            #"{"event":"locked","time":"noon","user":"u"}"#,
            line(950, "locked", "'idle_ms':9223372036854775807"), line(950, "locked", "'idle_ms':-1"),
            line(950, "disabled", "'pad':'\(String(repeating: "x", count: 1_000_000))'"),
            #"{"a":"# + String(repeating: "[", count: 100_000),
        ]
        let bytes = (others + [""] + lateDay() + [String(forged.dropLast(9))]).joined(separator: "\n").utf8
        let found = try #require(try Report.of([LogInMemory(bytes)]))
        #expect(found.kinds == [[.late]])
        #expect(found.skippedLines == others.count + 1)
    }

    @Test func aLastLineNeedsNoNewline() throws {
        #expect(try Report.of([LogInMemory(line(0, "disabled").utf8)])?.kinds == [[.disabled]])
    }

    @Test func withNoEventThereIsNoReport() throws {
        #expect(try Report.of([LogInMemory(lines: ["hello"]), LogInMemory([])]) == nil)
    }

    @Test(arguments: 1..<5)
    func filesMayComeInAnyOrderAndOverlap(cut: Int) throws {
        let (early, late) = (Array(lateDay()[..<cut]), Array(lateDay()[cut...]))
        let whole = try report(lateDay()).text(as: .html)
        #expect(try report(late, early).text(as: .html) == whole)
        #expect(try report(lateDay().flatMap { [$0, $0] }).text(as: .html) == whole)
        #expect(try report(late, lateDay(), early).text(as: .html) == whole)
    }

    @Test func filesThatWereJoinedInTheWrongOrderBlameNobody() throws {
        let second = [line(5000, "started"), line(5010, "locked", "'confirmed':true")]
        let found = try report(second + lateDay())
        #expect(found.kinds == [[.late]])
        #expect(found.desks.first?.blindSpots.contains(.outOfOrder) == true)
    }

    @Test(arguments: 0..<4)
    func noMangledLogBreaksTheReport(seed: Int) throws {
        var random = Seeded(seed)
        let day = lateDay() + [line(2000, "resume", "'slept_ms':99999999"), line(2001, "alive", "'idle_ms':99")]
        for _ in 0..<100 {
            let lines = day.shuffled(using: &random).map { random.oneIn(2) ? random.mangle($0) : Array($0.utf8) }
            guard let found = try Report.of([LogInMemory(lines.joined(separator: [10]))], form: .html) else { continue }
            #expect(try JSONSerialization.jsonObject(with: Data(found.text(as: .json).utf8)) is NSDictionary)
            #expect(found.text(as: .html).hasSuffix("</html>\n"))
        }
    }
}
