import Daemon
import Desktop
import IdleCore
import Linux
import Settings

/// What `--check` has to say of the other programs of a desktop.
struct Neighbours {
    private static let idleLockers = ["xautolock", "xss-lock", "xidle", "xidlehook", "xssstart"]
    /// The process names of clipboard managers. They are needed because not every manager announces itself through X.
    private static let clipboardManagers = [
        "xfce4-clipman", "parcellite", "clipit", "copyq", "klipper", "gpaste-daemon", "diodon", "qlipper", "greenclip",
        "clipmenud", "clipcatd",
    ]
    private static let xfconfPatience: Duration = .seconds(2)
    private static let scriptLimit = 1 << 16

    private let display: DisplayName
    private let configuration: Configuration
    private let environment = SystemEnvironment()
    /// This user's processes that run on this display.
    private let running: [Process]
    /// The idle lockers that autostart will start, and the entry for each.
    private let autostart: [(program: String, path: String)]

    init(on display: DisplayName, _ configuration: Configuration) {
        self.display = display
        self.configuration = configuration
        running = Process.all.filter(display.isDisplay)
        autostart = AutostartEntry.all(isInstalled: environment.isInstalled).compactMap { entry in
            entry.command.names.last(where: Self.isIdleLocker).map { ($0, entry.path) }
        }.filter { !Self.isRemoteControl($0.program) }
    }

    var otherLockers: String {
        let found = programs {
            Self.isIdleLocker($0) && LockerCatalog.resident(named: $0)?.quirks.contains(.guardsItself) != true
        }
        return "other idle lockers: " + (found.isEmpty ? "none" : found.joined(separator: ", "))
    }

    var findings: [Finding] { unitWarnings + rivalWarnings + lockKeyWarnings + clipboardWarnings }

    private static func isIdleLocker(_ name: String) -> Bool {
        idleLockers.contains(name) || isResident(name)
    }

    private static func isResident(_ name: String) -> Bool {
        LockerCatalog.resident(named: name) != nil
    }

    /// True for a program such as `xscreensaver-command`, which only sends requests to a resident locker.
    private static func isRemoteControl(_ name: String) -> Bool {
        isResident(name) && name.hasSuffix("-command")
    }

    private func programs(named isWanted: (String) -> Bool) -> [String] {
        running.filter { isWanted($0.name) }.map { "\($0.name) (pid \($0.pid))" }
    }

    /// A warning if xlull.service is enabled and no daemon is running. systemd itself reports nothing about a unit
    /// whose target is never started.
    private var unitWarnings: [Finding] {
        let links = ["/etc", AutostartEntry.usersFolder].map {
            $0 + "/systemd/user/graphical-session.target.wants/xlull.service"
        }
        guard links.contains(where: Files.exists), ControlClient(for: display) == nil else { return [] }
        let text =
            "xlull.service is enabled, but no daemon is running on \(display.text): Xfce, i3 and most window managers "
            + "never start that unit"
        return [
            Finding(.unitNeverStarted, text, fix: "Have the session run xlull-start; see INSTALLATION in 'man xlull'")
        ]
    }

    private var rivalWarnings: [Finding] {
        autostart.filter { isRival($0.program) }.map { entry in
            let trouble =
                losesService(entry.program)
                ? "and whichever starts first takes org.freedesktop.ScreenSaver from the other"
                : "with a timeout of its own"
            let override = "\(AutostartEntry.usersFolder)/autostart/\(entry.path.lastPathComponent)"
            return Finding(
                .rivalLocker, "\(entry.program) will start with the session (\(entry.path)), \(trouble)",
                fix: "To stop that, copy the entry to \(override) and add Hidden=true")
        }
    }

    private func isRival(_ program: String) -> Bool {
        guard let resident = LockerCatalog.resident(named: program) else {
            return Self.idleLockers.contains(program) && !isLinkToXlull(program)
        }
        // The desktop's lock screen is no rival, since `--check` reports on it and its timeout separately.
        return resident != configuration.desktopLocker && !configuration.locks(through: resident)
    }

    private func isLinkToXlull(_ program: String) -> Bool {
        environment.path(of: program).flatMap(Files.target(ofLink:))?.lastPathComponent == "xlull"
    }

    /// True if the program exits when xlull has started first and taken `org.freedesktop.ScreenSaver`.
    private func losesService(_ program: String) -> Bool {
        guard let resident = LockerCatalog.resident(named: program), !configuration.leavesServiceToLocker else {
            return false
        }
        return resident.quirks.contains(.wantsService)
    }

    /// A warning if Xfce's lock key would do nothing. Up to Xfce 4.18, xflock4 runs LockCommand, or else tries the
    /// resident lockers. Later versions ask for the lock over D-Bus.
    private var lockKeyWarnings: [Finding] {
        let isXfce = AutostartEntry.desktopNames.contains("XFCE") || !programs { $0 == "xfce4-session" }.isEmpty
        guard isXfce, !xflock4AsksBus else { return [] }
        let query = ["sh", "-c", "exec xfconf-query -c xfce4-session -p /general/LockCommand 2>/dev/null"]
        guard let command = Children.output(of: query, within: Self.xfconfPatience)?.trimmed else { return [] }
        let program = Command.shell(command).firstWord
        let locksByItself = program.map { environment.isInstalled($0) && !Self.isRemoteControl($0.lastPathComponent) }
        if !command.isEmpty, locksByItself ?? true { return [] }
        let residents = (running.map { $0.name } + autostart.map { $0.program }).filter(Self.isResident)
        guard residents.allSatisfy(losesService) else { return [] }
        let verb =
            running.contains { Self.isResident($0.name) }
            ? "will do nothing once xlull starts first" : "does nothing"
        let fix =
            "Set its LockCommand: "
            + "xfconf-query -c xfce4-session -p /general/LockCommand -n -t string -s \"$(command -v xlull) --lock\""
        return [Finding(.lockKey, "Xfce's lock key (xflock4) \(verb)", fix: fix)]
    }

    private var xflock4AsksBus: Bool {
        let script = environment.path(of: "xflock4").flatMap { try? Files.read($0, limit: Self.scriptLimit) } ?? []
        return Glob("*org.xfce.SessionManager*").matches(String(decoding: script, as: UTF8.self))
    }

    private var clipboardWarnings: [Finding] {
        guard configuration.clearClipboard else { return [] }
        var found = programs(named: Self.clipboardManagers.contains)
        if found.isEmpty, (try? display.connect())?.clipboardManager != nil { found = ["a clipboard manager"] }
        return found.map {
            Finding(.clipboardManager, "\($0) is running: clear-clipboard cannot reach any history that it keeps")
        }
    }
}
