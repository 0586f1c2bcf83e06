import Bus
import Desktop
import IdleCore
import Linux

/// `$DISPLAY`, and the socket that its daemon listens on.
package struct DisplayName {
    /// The most characters of the host name to use, because a Unix socket's whole name is limited to 107 bytes.
    private static let hostLimit = 48

    package let text: String

    package init(_ text: String) {
        self.text = text
    }

    package init() throws(Failure) {
        guard let text = Process.variable("DISPLAY") else {
            throw Failure(.badUsage, "DISPLAY is not set; xlull needs an X11 display")
        }
        self.text = text
    }

    /// The name of the control socket, which is the same for `:0`, `:0.0` and `unix:0`. If the name is taken, the
    /// daemon adds a slash and a suffix.
    package var socket: String {
        let lastColon = text.lastIndex(of: ":")
        let host = text[..<(lastColon ?? text.startIndex)]
        let number = text[(lastColon.map(text.index(after:)) ?? text.startIndex)...].prefix { $0 != "." }
        return "@xlull/\(host == "unix" ? "" : host.suffix(Self.hostLimit)):\(number)"
    }

    /// True if the process was started on this display. False for another user's process, whose environment cannot be
    /// read.
    package func isDisplay(of process: Process) -> Bool {
        Self.socket(of: process) == socket
    }

    /// True if the process is known to have been started on another display. False if its display is unknown, as when
    /// the process has overwritten its environment with its title.
    package func isAnotherDisplay(of process: Process) -> Bool {
        Self.socket(of: process).map { $0 != socket } ?? false
    }

    /// Returns the socket name for a process's `DISPLAY`. The name is the same for all processes of one display.
    static func socket(of process: Process) -> String? {
        process.variable("DISPLAY").map(DisplayName.init)?.socket
    }

    /// Chooses the logind session with the given id or, if `id` is nil, the session that shows this display.
    package func session(named id: String?, serverPid: Int?) -> SessionChoice {
        if let id { return .named(id) }
        // If the X server runs on another machine, xlull's own process stands in for the server's. A process that was
        // started on another display belongs to that display's session, so its session is not used.
        let host = serverPid.map(Process.init) ?? .current
        let isGuest = host.variable("DISPLAY") != nil && !isDisplay(of: host)
        return .showing(isDisplay: { DisplayName($0).socket == socket }, host: isGuest ? nil : host.pid)
    }

    package func connect() throws(Failure) -> XConnection {
        do { return try XConnection(to: text) } catch { throw Failure(error, on: self) }
    }

    /// True in a Wayland session. A left-over `WAYLAND_DISPLAY` is ignored if `XDG_SESSION_TYPE` says X11.
    package static var isWaylandSession: Bool {
        switch Process.variable("XDG_SESSION_TYPE") {
        case "wayland": true
        case "x11": false
        default: Process.variable("WAYLAND_DISPLAY") != nil
        }
    }
}
