import Desktop
import IdleCore
import Linux

/// `$DISPLAY`, and the socket that its daemon listens on.
package struct DisplayName {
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
        var parts = text.parts(by: ":")
        let number = parts.removeLast().parts(by: ".")[0]
        let host = parts.joined(separator: ":")
        return "@xlull/\(host == "unix" ? "" : String(bytes: Array(host.utf8.suffix(48)))):\(number)"
    }

    package func connect() throws(Failure) -> Connection {
        do { return try Connection(to: text) } catch { throw Failure(error, on: self) }
    }

    /// A left-over `WAYLAND_DISPLAY` does not count where the session says that it is X11.
    package static var isWaylandSession: Bool {
        let type = Process.variable("XDG_SESSION_TYPE")
        return type == "wayland" || (type != "x11" && Process.variable("WAYLAND_DISPLAY") != nil)
    }
}
