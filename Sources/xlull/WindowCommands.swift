import Control
import Daemon
import Desktop
import IdleCore
import Linux
import Settings

/// `--windows` and `--pick`.
enum WindowCommands {
    static func list(_ invocation: Invocation) throws(Failure) -> ExitStatus {
        let subject = try Subject(of: invocation)
        let configuration = subject.configuration
        subject.fileProblems.forEach(complain)
        let connection = try DisplayName().connect()
        if let pid = subject.daemonPid { complain("the rules are those of the running daemon (pid \(pid))") }
        let windows = connection.openWindows()
        let sealed = connection.sealedWindows(among: windows, rules: configuration.rules)
        let listing = configuration.listing(of: windows, sealed: sealed, format: invocation.format)
        return Output.standard.line(listing) ? .done : .failed
    }

    static func pick(for duration: Duration?) throws(Failure) -> ExitStatus {
        let display = try DisplayName()
        guard ControlClient(for: display) != nil else { throw Failure(noDaemonOn: display) }
        let picker = WindowPicker(try display.connect())
        complain("click the window to protect; Escape cancels")
        let window: WindowInfo
        do { window = try picker.pick() } catch { throw Failure(.failed, text(of: error)) }
        guard let daemon = ControlClient(for: display) else { throw Failure(noDaemonOn: display) }
        let status = try daemon.ask(.set(["--protect=id=\(window.id.hex)"], for: duration))
        guard status == .done else { return status }
        let advice = window.ruleToKeep.map { ["# To protect all like it for good, add this to xlull.conf:"] + $0 }
        let lines = ["# \(window.id.hex) is protected now."] + (advice ?? ["# It has no class to make a rule of."])
        return Output.standard.line(lines.map { $0.printable }.joined(separator: "\n")) ? .done : .failed
    }

    private static func text(of failure: WindowPicker.Failure) -> String {
        switch failure {
        case .busy: "another program holds the keyboard or the pointer"
        case .cancelled: "no window was picked"
        case .noWindow: "that is no program's window"
        }
    }
}
