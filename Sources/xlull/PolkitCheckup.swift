import Daemon
import IdleCore
import Linux

/// What `--check` says of `reveal = password`.
struct PolkitCheckup {
    /// The desktop shells that have a polkit agent built in. Each maps to a file that exists only in the versions that
    /// have the agent.
    private static let shells = [
        "gnome-shell": "/usr/share/gnome-shell",
        "cinnamon": "/usr/share/cinnamon/js/ui/polkitAuthenticationAgent.js",
    ]

    let display: DisplayName
    let patience: Duration

    /// The reason why polkit would not ask for the password. Empty if polkit can be expected to ask.
    var findings: [Finding] {
        switch status(of: Polkit.inquiry) {
        case 2:
            return hasAgent ? [] : because("no polkit agent is running on this display (Debian: mate-polkit is one)")
        case 0: return because("polkit grants \(Polkit.action) to this user without a password, as it does to root")
        case 1: return because("a rule of polkit's denies \(Polkit.action) to this user")
        default: break
        }
        guard status(of: "command -v pkcheck") == 0 else { return because("polkit is not installed (Debian: polkitd)") }
        guard status(of: "pkaction") == 0 else { return because("polkit does not answer on the system bus") }
        let file = "\(Process.programFolder ?? "")/../share/xlull/\(Polkit.action).policy"
        return because(
            "polkit lacks the action \(Polkit.action)",
            fix: "Install it: sudo cp \(file.shellQuoted) /usr/share/polkit-1/actions")
    }

    private func because(_ cause: String, fix: String? = nil) -> [Finding] {
        let text = "reveal = password will lock the whole screen instead, because \(cause)"
        return [Finding(.passwordUnavailable, text, fix: fix)]
    }

    /// True if a polkit agent seems to be running. Processes are searched because polkit reveals an agent only by
    /// having it show its dialog. A process whose display is unknown counts, since Plasma's agent hides its
    /// environment.
    private var hasAgent: Bool {
        Process.all.filter { $0.isUsersOwn && !display.isAnotherDisplay(of: $0) }.contains { process in
            Polkit.namesAgent(process.name) || Self.shells[process.name].map(Files.exists) == true
        }
    }

    private func status(of line: String) -> Int? {
        let script = "PATH=\(Command.systemPath); \(line) >/dev/null 2>&1; echo $?"
        return Children.output(of: ["/bin/sh", "-c", script], within: patience).flatMap { Int($0.trimmed) }
    }
}
