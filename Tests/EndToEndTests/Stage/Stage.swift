import Foundation

/// A home with an X server of its own.
final class Stage: Home {
    enum Manager {
        case none, openbox, i3, awesome
        /// openbox, with a compositor.
        case picom
        /// xfwm4, with its built-in compositor.
        case xfwm4
        /// dwm and bspwm do not reparent windows into frames.
        case dwm, bspwm

        /// One of each kind: none, stacking, tiling and composited.
        static let kinds: [Manager] = [.none, .openbox, .i3, .picom]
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

    /// Switches to another X server, for the stage's `Eyes` and for the programs that are started from now on.
    func move(to display: String) throws {
        try until("the server of \(display)") {
            eyes = try? Eyes(display)
            return eyes != nil
        }
        environment["DISPLAY"] = display
    }

    func startManager(_ manager: Manager) throws {
        switch manager {
        case .none: return
        case .openbox, .i3, .picom: return try startManagerWithBinding(manager)
        case .xfwm4: try startXfwm4()
        case .awesome: try start("env", "XDG_CONFIG_DIRS=/etc/xdg", "awesome")
        case .dwm: try start("dwm")
        case .bspwm: try startBspwm()
        }
        try until("\(manager)") { try x.hasManager }
        try x.awaitManager()
    }

    /// Starts xfconfd, and the session bus that it needs.
    func startXfconf() throws {
        try startBus("session")
        try start("sh", "-c", "exec /usr/lib/*/xfce4/xfconf/xfconfd")
        try awaitSessionService("org.xfce.Xfconf")
    }

    private func startXfwm4() throws {
        try startXfconf()
        try start("xfwm4", "--sm-client-disable", "--compositor=on", "--vblank=off")
        try until("xfwm4's compositor") { try x.isOwned(selection: "_NET_WM_CM_S0") }
    }

    /// bspwm can go to sleep with an event in its queue, such as a request to map a window. It then handles that event
    /// only when another one comes. An owner's next input would wake it, and here the nudger does.
    private func startBspwm() throws {
        try start("env", "BSPWM_SOCKET=\(folder)/bspwm", "bspwm", "-c", "/bin/true")
        try build("nudger", as: "nudger")
        try start("nudger")
    }

    /// Starts a window manager in which Super+D creates the file `bound`.
    private func startManagerWithBinding(_ manager: Manager) throws {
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
