import Bus
import Daemon
import Desktop
import IdleCore
import Linux
import Settings

/// What `--check` learns from the X server, the buses and the other programs of the desktop.
struct DisplayCheckup {
    /// A bus that takes longer is reported as not answering.
    private static let busPatience: Duration = .seconds(2)

    /// The lines that `--check` prints as comments after the listing of the settings.
    private(set) var facts: [String] = []
    private(set) var findings: [Finding] = []
    private let configuration: Configuration

    init(on display: DisplayName, _ subject: Subject, _ invocation: Invocation) {
        configuration = subject.configuration
        let connection = try? display.connect()
        checkServer(display, connection)
        checkBuses(session: display.session(named: configuration.session, serverPid: connection?.serverPid))
        let desktop = DesktopCheckup(on: display, configuration, within: Self.busPatience)
        let neighbours = Neighbours(on: display, configuration)
        facts += desktop.facts + [neighbours.otherLockers]
        findings += desktop.findings + neighbours.findings
        if configuration.needsPower { checkPower() }
        if configuration.rules.contains(where: { $0.prompt == Polkit.prompt }) {
            findings += PolkitCheckup(display: display, patience: Self.busPatience).findings
        }
        guard let connection, subject.daemonPid == nil else { return }
        findings += invocation.notices(on: connection, configuration).map { Finding(.otherToolsLine, $0) }
        if ControlClient(for: display) == nil {
            let text = "no daemon is running on \(display.text)"
            findings.append(Finding(.notRunning, text, fix: "Have the session run xlull-start"))
        }
    }

    private mutating func checkServer(_ display: DisplayName, _ connection: XConnection?) {
        let isWayland = DisplayName.isWaylandSession || connection?.has(extension: "XWAYLAND") == true
        let kind = connection == nil ? "cannot be opened" : isWayland ? "Wayland, so xlull cannot run" : "X11"
        facts.append("display \(display.text): \(kind)")
        if connection == nil || isWayland {
            findings.append(Finding(.displayUnusable, "display \(display.text): \(kind)"))
        }
        guard let connection else { return }
        let uses = [
            ("XInputExtension", "xlull polls for input"), ("MIT-SCREEN-SAVER", "there is no idle counter"),
            ("XTEST", "a launcher that blocks the locker, such as rofi, cannot be closed"),
            ("X-Resource", "XScreenSaverSuspend is not seen, and a locker is known only by its window's class"),
            ("RECORD", DesktopAdapter.lossWithoutRecord),
        ]
        facts += uses.map { "extension \($0.0): \(connection.has(extension: $0.0) ? "yes" : "missing, so \($0.1)")" }
        if let activity = try? Activity(connection) { facts.append("input: \(activity.source)") }
        let i3locks = configuration.lockCommands.filter { $0.names.contains("i3lock") }
        guard !i3locks.isEmpty, !connection.has(extension: "XKEYBOARD") else { return }
        let isOnlyFallback =
            configuration.prefersDesktop && configuration.desktopLocker != nil
            || i3locks == [configuration.fallbackLocker?.command]
        let text = "i3lock cannot run on this X server, which lacks XKEYBOARD"
        findings.append(Finding(isOnlyFallback ? .fallbackUnusable : .lockerCannotRun, text, fix: "xsecurelock can"))
    }

    private mutating func checkBuses(session: SessionChoice) {
        guard let loop = try? EventLoop() else { return }
        var logindLine: String?
        var busLine: String?
        let logind = Logind(session: session, on: loop, emit: { _ in }, complain: { logindLine = $0 })
        let inquiry = ScreenSaverService.describe(on: loop) { busLine = $0 }
        defer { withExtendedLifetime(inquiry) {} }
        var hasLogindAnswered: Bool { logindLine != nil || logind?.hasSession == true }
        loop.turn(while: { !hasLogindAnswered || busLine == nil }, within: Self.busPatience)
        let hasSession = logind?.hasSession == true
        let logindFact = "logind: " + (logindLine ?? (hasSession ? "yes, with a session" : "no answer"))
        facts += [logindFact, "session bus: " + (busLine ?? "no answer")]
        guard !hasSession else { return }
        findings.append(Finding(.noLogind, logindFact))
        let logsOff = configuration.logoffAfter != nil && configuration.logoff == nil
        for (setting, isSet) in [("lock-on-switch", configuration.lockOnSwitch), ("logoff-after", logsOff)] where isSet
        {
            findings.append(Finding(.logindNeeded, "\(setting) does nothing, since there is no logind session"))
        }
    }

    private mutating func checkPower() {
        guard let loop = try? EventLoop() else { return }
        var answers: [Bool?] = []
        let power = Power(on: loop) { answers.append($0) }
        defer { withExtendedLifetime(power) {} }
        loop.turn(while: { answers.isEmpty }, within: Self.busPatience)
        let isOnBattery = answers.first ?? nil
        facts.append("power: " + (isOnBattery == true ? "battery" : "mains"))
        if isOnBattery == nil {
            findings.append(Finding(.noUPower, "UPower does not answer, so the machine counts as on mains"))
        }
    }
}
