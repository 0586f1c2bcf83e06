import Foundation

/// A home with an X server of its own.
final class Stage: Home {
    enum Manager: CaseIterable {
        case none, openbox, i3, picom
    }

    private(set) var server: Child?
    private var eyes: Eyes?

    var display: String { environment["DISPLAY"] ?? "" }
    var x: Eyes {
        get throws {
            guard let eyes else { throw Trouble(description: "there is no X server") }
            return eyes
        }
    }

    init(_ manager: Manager = .none, serverFlags: [String] = []) throws {
        try super.init()
        let server = try start(
            ["Xvfb", "-displayfd", "1", "-screen", "0", "800x600x24", "-noreset", "-nolisten", "tcp"] + serverFlags)
        try until("Xvfb's display: \(server.errors)") { server.output.hasSuffix("\n") }
        environment["DISPLAY"] = ":" + server.output.trimmingCharacters(in: .newlines)
        self.server = server
        eyes = try Eyes(display)
        try startManager(manager)
    }

    func startManager(_ manager: Manager) throws {
        guard manager != .none else { return }
        let ready = "touch \(folder)/managed"
        if manager == .i3 {
            let settings =
                "# i3 config file (v4)\nfont pango:mono 8\nbindsym Mod4+d exec --no-startup-id touch \(folder)/bound\n"
            try start("i3", "-c", write("i3.conf", settings + "exec --no-startup-id \(ready)\n"))
        } else {
            let action = "<action name='Execute'><command>touch \(folder)/bound</command></action>"
            let binding = "<keyboard>\n<keybind key='W-d'>\(action)</keybind>"
            let settings = contents(of: "/etc/xdg/openbox/rc.xml").replacingOccurrences(
                of: "\"W-d\"", with: "\"W-F12\""
            )
            .replacingOccurrences(of: "<keyboard>", with: binding)
            try start("openbox", "--sm-disable", "--config-file", write("rc.xml", settings), "--startup", ready)
        }
        try until("the window manager") { access("\(folder)/managed", F_OK) == 0 }
        guard manager == .picom else { return }
        try start("picom", "--config", "/dev/null", "--backend", "xrender")
        try until("picom") { try x.isOwned(selection: "_NET_WM_CM_S0") }
    }

    func stopServer() throws {
        server?.signal(SIGTERM)
        try server?.wait()
    }

    /// Ends i3lock as its owner would.
    func unlock() throws {
        try until("a lock screen") { try x.isKeyboardGrabbed }
        try signal(SIGTERM, toAll: "i3lock")
    }
}
