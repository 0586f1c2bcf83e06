import Foundation
import TestSupport
import Testing

@testable import Control
@testable import IdleCore

struct ControlTests {
    private static let requests: [Request] = [
        .enable, .disable(for: nil), .disable(for: .seconds(90)), .toggle, .lock, .unlock, .reset, .clear, .restore,
        .inhibit(name: "mpv", reason: "a film"), .status, .watch, .reload, .exit, .bar, .unset, .check, .exitXAutolock,
        .join(["--", "slock"]),
        .set(["--timeout=1h"], for: nil), .set(["--notice=a\tb\\n\n", "", "\u{301}"], for: .seconds(60)),
    ]

    @Test(arguments: requests)
    func aRequestSurvivesTheSocket(_ request: Request) {
        let line = RequestLine(request, format: .json)
        #expect(RequestLine(parsing: String(line.text.dropLast())) == line)
    }

    @Test func anyReasonFitsOneLine() {
        let reason = String(repeating: "\n\t\u{1b}", count: 5000)
        let text = RequestLine(.inhibit(name: reason, reason: reason), format: .text).text
        #expect(text.utf8.count <= RequestLine.limit)
        #expect(text.utf8.count { $0 == 0x0a } == 1)
        #expect(RequestLine(parsing: String(text.dropLast())) != nil)
    }

    @Test func aMangledRequestIsRefusedOrMeansSomethingThatCanBeSent() {
        var random = Seeded(1)
        var refused = 0
        for _ in 0..<5000 {
            let text = String(RequestLine(random.pick(Self.requests), format: .text).text.dropLast())
            guard let line = RequestLine(parsing: String(decoding: random.mangle(text), as: UTF8.self)) else {
                refused += 1
                continue
            }
            #expect(RequestLine(parsing: String(line.text.dropLast()))?.request.word == line.request.word)
        }
        #expect((1000..<5000).contains(refused))
    }

    @Test func anyTextIsValidJSONAndSafeForATerminal() throws {
        var random = Seeded(2)
        for _ in 0..<2000 {
            let text = String(
                decoding: random.mangle("a \"\u{301}b\" \\ \u{1b}[2J \u{9b} \u{202e} é\u{301} 日本"), as: UTF8.self)
            let parsed = try JSONDecoder().decode([String].self, from: Data("[\(text.jsonQuoted)]".utf8))
            #expect(parsed.first?.utf8.elementsEqual(text.utf8) == true)
            #expect(!text.printable.unicodeScalars.contains { $0.properties.generalCategory == .control })
        }
    }

    @Test(arguments: [
        (0, "1970-01-01T00:00:00.000Z"), (951_868_799_007, "2000-02-29T23:59:59.007Z"),
        (4_107_542_400_000, "2100-03-01T00:00:00.000Z"),
    ])
    func timesAreRFC3339(milliseconds: Int, text: String) {
        #expect(Timestamp(millisecondsSince1970: milliseconds).text == text)
    }

    @Test(arguments: [
        Overlay.caption(cover: 7, window: 8, Caption(.disuse, .login)), .notice("隠\t\u{202b}א\n"),
        .banner(LockCountdown(hidingAt: nil, endingAt: Instant(sinceBoot: .seconds(5)), locks: false, closes: true)),
        .message(.notLocked(error(of: "\u{301}lock"))), .message(.failedClosed(error(of: ""))),
        .message(.badSettings("x")),
        .windowWarning(WindowWarning(window: 8, end: Instant(sinceBoot: .seconds(5)), closes: true)),
        .switched(isEnabled: false, until: Instant(sinceBoot: .seconds(5))), .switched(isEnabled: true, until: nil),
    ])
    func anOverlaySurvivesTheSocket(_ overlay: Overlay) {
        #expect(Overlay(line: String(overlay.line.dropLast())) == overlay)
    }

    @Test(arguments: [
        ("banner\t\t5000", "banner\t\t5000\ttrue\tfalse"),
        ("window-warning\t8\t5000", "window-warning\t8\t5000\tfalse"),
        ("not-locked\tit failed", "not-locked\ttold\tit failed\tfalse\t"),
    ])
    func thePainterUnderstandsADaemonFromBeforeAnUpgrade(old: String, new: String) {
        #expect(Overlay(line: old)?.line == new + "\n")
    }

    @Test func anOverlaysTextCannotStartAnotherLine() {
        let line = Overlay.message(.notLocked(error(of: "a\nbanner\t1"))).line
        #expect(Overlay(line: String(line.dropLast())) == .message(.notLocked(error(of: "a\\u000abanner\\u00091"))))
    }

    @Test func anUnlockSaysWhetherTheLockWasProvenAndHowItEnded() {
        let record = Record(
            .unlocked(wasConfirmed: true, .signal), at: Timestamp(millisecondsSince1970: 0),
            idleness: { Idleness(time: .zero, isExact: true, limit: nil) }, describe: { _ in JSONObject() })
        #expect(record.details.text == #"{"confirmed":true,"how":"signal"}"#)
    }

    @Test func aFindingSurvivesTheSocketAndAnOlderDaemonsLineIsOneToo() {
        let report = SettingsReport(
            listing: ["timeout = 5m"], warnings: [Finding(.disabled, "a\tb", fix: "c"), Finding(.logLost, "d")],
            problems: ["e"])
        let text = Reply.settings(report).wireText(.text, pid: 1, time: Timestamp(millisecondsSince1970: 0))
        #expect(SettingsReport(wireText: String(text.dropFirst(2))) == report)
        #expect(SettingsReport(wireText: "timeout = 5m\nold\n\n")?.warnings == [Finding(.other, "old")])
    }

    @Test func theStatusHasTheDocumentedForm() {
        let status = SessionMachine(Configuration(), canWitness: true, sealed: [], at: Instant(sinceBoot: .zero))
            .status(
                at: Instant(sinceBoot: .milliseconds(1520)))
        let expected = """
            {"state":"active","enabled":true,"idle_ms":1520,"remaining_ms":598480,"timeout_ms":600000,"confirmed":false,\
            "inhibitors":[],"cleared":[],"pid":1234,"disabled_ms":null,"lock_error":null,"problems":[],"sealed":[]}
            """
        #expect(status.json(pid: 1234).text == expected)
    }
}

private func error(of locker: String) -> LockError {
    LockError(kind: .exit, detail: "1", isDesktops: false, locker: locker)
}
