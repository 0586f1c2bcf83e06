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
        let resolved = try invocation.sources.resolve()
        var lines = resolved.listing
        var desktopWarnings: [String] = []
        if let display = try? DisplayName() {
            let connection = try? display.connect()
            let session = display.session(named: resolved.configuration.session, serverPid: connection?.serverPid)
            let findings = describe(display, connection) + describeBuses(session: session) + otherLockers(on: display)
            lines += [""] + findings.map { "# " + $0 }
            desktopWarnings = unitWarnings(on: display)
            if resolved.configuration.clearClipboard { desktopWarnings += clipboardWarnings(on: display) }
        }
        Output.standard.line(lines.map { $0.printable }.joined(separator: "\n"))
        let installation = PainterProcess.path == nil ? ["no text can be shown: \(PainterProcess.absence)"] : []
        for line in invocation.notices + installation + resolved.warnings + desktopWarnings + resolved.problems {
            Output.error.line("xlull: " + line.printable)
        }
        return resolved.problems.isEmpty ? .done : .badUsage
    }

    private static func describe(_ display: DisplayName, _ connection: XConnection?) -> [String] {
        guard let connection else { return ["display \(display.text): cannot be opened"] }
        let uses = [
            ("XInputExtension", "xlull cannot run"), ("MIT-SCREEN-SAVER", "xlull cannot run"),
            ("XTEST", "a menu that blocks the locker cannot be closed"),
            ("X-Resource", "XScreenSaverSuspend is not seen, and a locker is known only by its window's class"),
            ("RECORD", DesktopAdapter.lossWithoutRecord),
        ]
        let isWayland = DisplayName.isWaylandSession || connection.has(extension: "XWAYLAND")
        return ["display \(display.text): \(isWayland ? "Wayland, so xlull cannot run" : "X11")"]
            + uses.map { "extension \($0.0): \(connection.has(extension: $0.0) ? "yes" : "missing, so \($0.1)")" }
    }

    private static func describeBuses(session: SessionChoice) -> [String] {
        guard let loop = try? EventLoop(), let alarm = try? Alarm(on: loop) else { return [] }
        var logindLine: String?
        var busLine: String?
        let logind = Logind(session: session, on: loop, emit: { _ in }, complain: { logindLine = $0 })
        let inquiry = ScreenSaverService.describe(on: loop) { busLine = $0 }
        defer { withExtendedLifetime((inquiry, alarm)) {} }
        var hasLogindAnswered: Bool { logindLine != nil || logind?.hasSession == true }
        let end = Clocks.sinceBoot + busPatience
        alarm.set(to: end)
        while !hasLogindAnswered || busLine == nil, Clocks.sinceBoot < end {
            loop.turn()
        }
        let sessionLine = logind?.hasSession == true ? "yes, with a session" : "no answer"
        return [
            "logind: " + (logindLine ?? sessionLine),
            "session bus: " + (busLine ?? "no answer"),
        ]
    }

    private static func otherLockers(on display: DisplayName) -> [String] {
        let names = ["xautolock", "xss-lock", "xidle", "xidlehook", "xssstart"]
        let found = programs(on: display) { names.contains($0) || KnownLockers.isResident($0) }
        return ["other idle lockers: " + (found.isEmpty ? "none" : found.joined(separator: ", "))]
    }

    /// systemd says nothing of a unit whose target is never started.
    private static func unitWarnings(on display: DisplayName) -> [String] {
        let usersFolder = Process.variable("XDG_CONFIG_HOME") ?? "\(Process.variable("HOME") ?? "")/.config"
        let links = ["/etc", usersFolder].map { $0 + "/systemd/user/graphical-session.target.wants/xlull.service" }
        guard links.contains(where: Files.exists), ControlClient(for: display) == nil else { return [] }
        return [
            "xlull.service is enabled, but no daemon is running on \(display.text): Xfce, i3 and most window managers "
                + "never start that unit. Have the session run xlull-start; see INSTALLATION in 'man xlull'"
        ]
    }

    /// Not every clipboard manager makes itself known to X.
    private static func clipboardWarnings(on display: DisplayName) -> [String] {
        let names = [
            "xfce4-clipman", "parcellite", "clipit", "copyq", "klipper", "gpaste-daemon", "diodon", "qlipper",
            "greenclip",
            "clipmenud", "clipcatd",
        ]
        var found = programs(on: display, named: names.contains)
        if found.isEmpty, (try? display.connect())?.clipboardManager != nil { found = ["a clipboard manager"] }
        return found.map { "\($0) is running: clear-clipboard cannot reach any history that it keeps" }
    }

    /// Those of this user that run on this display.
    private static func programs(on display: DisplayName, named isWanted: (String) -> Bool) -> [String] {
        Process.all.compactMap { process in
            let name = process.name
            return isWanted(name) && display.isDisplay(of: process) ? "\(name) (pid \(process.pid))" : nil
        }
    }
}
