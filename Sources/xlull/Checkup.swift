import Control
import Daemon
import IdleCore
import Linux
import Settings

/// `--check`: the settings in force as a configuration file, what is wrong with them, and what the desktop offers.
enum Checkup {
    /// The findings that a plain `--check` does not print on stderr, since its listing already shows them.
    private static let listed: [Finding.ID] = [
        .noDisplay, .displayUnusable, .noLogind, .notRunning, .neverLocks, .lockerUnchecked,
    ]

    static func run(_ invocation: Invocation) throws(Failure) -> ExitStatus {
        let subject: Subject
        do { subject = try Subject(of: invocation) } catch {
            guard invocation.isStrict || invocation.format == .json else { throw error }
            return conclude(invocation, findings: [Finding(.badSettings, error.text)], report: nil)
        }
        let display = (try? DisplayName()).map { DisplayCheckup(on: $0, subject, invocation) }
        if invocation.format == .text {
            var lines = subject.daemonPid.map { ["# The settings of the running daemon (pid \($0))."] } ?? []
            lines += subject.report.listing
            if let display { lines += [""] + display.facts.map { "# " + $0 } }
            Output.standard.line(lines.map { $0.printable }.joined(separator: "\n"))
        }
        var findings = invocation.notices.map { Finding(.otherToolsLine, $0) }
        if LibexecProgram.painter.path == nil {
            findings.append(Finding(.painterMissing, "no text can be shown: \(LibexecProgram.painter.absence)"))
        }
        findings += subject.report.warnings + subject.configuration.reasonsNeverToLock
        findings += subject.configuration.uncheckedLockCommands(home: Process.variable("HOME")).map {
            Finding(
                .lockerUnchecked, "only a shell can tell what the lock command (\($0.text)) runs",
                fix: "Try xlull --lock")
        }
        findings += display?.findings ?? [Finding(.noDisplay, "there is no display, so only the settings are checked")]
        findings += subject.report.problems.map { Finding(.badSettings, $0) }
        return conclude(invocation, findings: findings, report: subject.report)
    }

    private static func conclude(_ invocation: Invocation, findings: [Finding], report: SettingsReport?) -> ExitStatus {
        let isSound = !findings.contains { $0.id.level == .error }
        if invocation.format == .json {
            var verdict = JSONObject()
            verdict.add("ok", isSound)
            verdict.add("settings", JSONObject(report?.written ?? []))
            verdict.add("findings", elements: findings.map { $0.json.text })
            Output.standard.line(verdict.text)
        } else {
            for finding in findings where invocation.isStrict || !listed.contains(finding.id) {
                let label = invocation.isStrict ? "\(finding.id.level.rawValue): " : ""
                Output.error.line("xlull: " + label + finding.line.printable)
            }
        }
        if invocation.isStrict { return isSound ? .done : .failed }
        return findings.contains { $0.id == .badSettings } ? .badUsage : .done
    }
}

extension Configuration {
    fileprivate var reasonsNeverToLock: [Finding] {
        let reasons = [
            (neverLocks, "locker is none"), (!hasTimeout && onXset != .timeout, "the timeout is off"),
            (startDisabled, "it starts disabled"),
        ]
        return reasons.filter { $0.0 }.map { Finding(.neverLocks, "xlull does not lock an idle desk, since \($0.1)") }
    }
}

extension Finding {
    fileprivate var json: JSONObject {
        var object = JSONObject()
        object.add("id", id.rawValue)
        object.add("level", id.level.rawValue)
        object.add("text", text)
        if let fix { object.add("fix", fix) }
        return object
    }
}
