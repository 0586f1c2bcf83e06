import Bus
import Control
import Daemon
import Desktop
import IdleCore
import Linux
import Settings

/// `--check`: the settings in force as a configuration file, what is wrong with them, and what the desktop offers.
enum Checkup {
    /// A bus that takes longer is reported as not answering.
    private static let busPatience: Duration = .seconds(2)

    static func run(_ invocation: Invocation) throws(Failure) -> ExitStatus {
        let subject = try Subject(of: invocation)
        let report = subject.report
        var lines = subject.daemonPid.map { ["# The settings of the running daemon (pid \($0))."] } ?? []
        lines += report.listing
        var desktopWarnings: [String] = []
        if let display = try? DisplayName() {
            let connection = try? display.connect()
            let session = display.session(named: subject.configuration.session, serverPid: connection?.serverPid)
            let neighbours = Neighbours(on: display, subject.configuration)
            let desktop = DesktopCheckup(on: display, subject.configuration, within: busPatience)
            let findings =
                describe(display, connection) + describeBuses(session: session) + desktop.findings + [
                    neighbours.otherLockers
                ]
            lines += [""] + findings.map { "# " + $0 }
            desktopWarnings = desktop.warnings + neighbours.warnings
            if subject.configuration.needsPower {
                let isOnBattery = askUPower()
                lines.append("# power: " + (isOnBattery == true ? "battery" : "mains"))
                if isOnBattery == nil {
                    desktopWarnings.append("UPower does not answer, so the machine counts as on mains")
                }
            }
            if subject.configuration.rules.contains(where: { $0.prompt == Polkit.prompt }),
                let warning = PolkitCheckup(display: display, patience: busPatience).warning
            {
                desktopWarnings.append(warning)
            }
            let namesI3lock = subject.configuration.lockCommands.contains { $0.names.contains("i3lock") }
            if namesI3lock, connection?.has(extension: "XKEYBOARD") == false {
                desktopWarnings.append("i3lock cannot run on this X server, which lacks XKEYBOARD; xsecurelock can")
            }
            if let connection, subject.daemonPid == nil {
                desktopWarnings += invocation.notices(on: connection, subject.configuration)
            }
        }
        Output.standard.line(lines.map { $0.printable }.joined(separator: "\n"))
        let installation = PainterProcess.path == nil ? ["no text can be shown: \(PainterProcess.absence)"] : []
        for line in invocation.notices + installation + report.warnings + desktopWarnings + report.problems {
            Output.error.line("xlull: " + line.printable)
        }
        return report.problems.isEmpty ? .done : .badUsage
    }

    private static func describe(_ display: DisplayName, _ connection: XConnection?) -> [String] {
        guard let connection else { return ["display \(display.text): cannot be opened"] }
        let uses = [
            ("XInputExtension", "xlull polls for input"), ("MIT-SCREEN-SAVER", "there is no idle counter"),
            ("XTEST", "a launcher that blocks the locker, such as rofi, cannot be closed"),
            ("X-Resource", "XScreenSaverSuspend is not seen, and a locker is known only by its window's class"),
            ("RECORD", DesktopAdapter.lossWithoutRecord),
        ]
        let isWayland = DisplayName.isWaylandSession || connection.has(extension: "XWAYLAND")
        return ["display \(display.text): \(isWayland ? "Wayland, so xlull cannot run" : "X11")"]
            + uses.map { "extension \($0.0): \(connection.has(extension: $0.0) ? "yes" : "missing, so \($0.1)")" }
            + ((try? Activity(connection)).map { ["input: \($0.source)"] } ?? [])
    }

    /// Returns whether the machine is on battery, or nil with no answer.
    private static func askUPower() -> Bool? {
        guard let loop = try? EventLoop() else { return nil }
        var answers: [Bool?] = []
        let power = Power(on: loop) { answers.append($0) }
        defer { withExtendedLifetime(power) {} }
        loop.turn(while: { answers.isEmpty }, within: busPatience)
        return answers.first ?? nil
    }

    private static func describeBuses(session: SessionChoice) -> [String] {
        guard let loop = try? EventLoop() else { return [] }
        var logindLine: String?
        var busLine: String?
        let logind = Logind(session: session, on: loop, emit: { _ in }, complain: { logindLine = $0 })
        let inquiry = ScreenSaverService.describe(on: loop) { busLine = $0 }
        defer { withExtendedLifetime(inquiry) {} }
        var hasLogindAnswered: Bool { logindLine != nil || logind?.hasSession == true }
        loop.turn(while: { !hasLogindAnswered || busLine == nil }, within: busPatience)
        let sessionLine = logind?.hasSession == true ? "yes, with a session" : "no answer"
        return [
            "logind: " + (logindLine ?? sessionLine),
            "session bus: " + (busLine ?? "no answer"),
        ]
    }
}
