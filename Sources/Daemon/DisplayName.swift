import Bus
import Desktop
import IdleCore
import Linux

/// `$DISPLAY`, and the socket that its daemon listens on.
package struct DisplayName {
    /// A socket's whole name has 107 bytes at most.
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

    /// The same for `:0`, `:0.0` and `unix:0`. If it is taken, the daemon adds a slash and a suffix.
    package var socket: String {
        let lastColon = text.lastIndex(of: ":")
        let host = text[..<(lastColon ?? text.startIndex)]
        let number = text[(lastColon.map(text.index(after:)) ?? text.startIndex)...].prefix { $0 != "." }
        return "@xlull/\(host == "unix" ? "" : host.suffix(Self.hostLimit)):\(number)"
    }

    /// Whether a process was started on this display. Other users' cannot be told.
    package func isDisplay(of process: Process) -> Bool {
        Self.socket(of: process) == socket
    }

    /// False also where it cannot be told, as of a process that has written its title over its environment.
    package func isAnotherDisplay(of process: Process) -> Bool {
        Self.socket(of: process).map { $0 != socket } ?? false
    }

    /// The same for all processes that were started on one display.
    static func socket(of process: Process) -> String? {
        process.variable("DISPLAY").map(DisplayName.init)?.socket
    }

    /// The logind session with this id, or with nil the one that shows this display.
    package func session(named id: String?, serverPid: Int?) -> SessionChoice {
        if let id { return .named(id) }
        // For a server on another machine, xlull's own session stands in. One that was started on another display is only a guest
        // in that display's session.
        let host = serverPid.map(Process.init) ?? .current
        let isGuest = host.variable("DISPLAY") != nil && !isDisplay(of: host)
        return .showing(isDisplay: { DisplayName($0).socket == socket }, host: isGuest ? nil : host.pid)
    }

    package func connect() throws(Failure) -> XConnection {
        do { return try XConnection(to: text) } catch { throw Failure(error, on: self) }
    }

    /// A left-over `WAYLAND_DISPLAY` does not count where the session says that it is X11.
    package static var isWaylandSession: Bool {
        switch Process.variable("XDG_SESSION_TYPE") {
        case "wayland": true
        case "x11": false
        default: Process.variable("WAYLAND_DISPLAY") != nil
        }
    }
}
