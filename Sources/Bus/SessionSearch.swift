import Linux

/// Which of logind's sessions xlull serves.
package enum SessionChoice {
    case named(String)
    /// The one that shows a display. If none names it, that of the `host` process, where there is one.
    case showing(isDisplay: (String) -> Bool, host: Int?)
}

/// Finds that session's path. The daemon's own session will not do: it may have been started from a remote log-in,
/// or by a user unit, for which logind picks one of the user's sessions whatever the display.
struct SessionSearch {
    let choice: SessionChoice
    unowned let bus: BusConnection
    /// Gets the name of logind's connection, or the bus's own where there is no logind, and the path if there is one.
    let finish: (_ sender: String, _ path: String?) -> Void

    func start() {
        switch choice {
        case .named(let id):
            bus.callManager("GetSession", [.text(id)]) { finish($0.sender, $0.text("o")) }
        case .showing:
            bus.callManager("ListSessions") { tryDisplays(of: Self.candidates(in: $0)[...], logind: $0.sender) }
        }
    }

    /// Another user's session can claim any display, and must not be able to unlock this one.
    private static func candidates(in reply: Message) -> [String] {
        var paths: [String] = []
        _ = reply.inside("a", of: "(susso)") {
            while let session = reply.inside("r", of: "susso", { owned(reply) }) {
                if session.uid == Process.uid || Process.uid == 0 { paths.append(session.path) }
            }
        }
        return paths
    }

    private static func owned(_ entry: Message) -> (uid: Int, path: String)? {
        guard entry.text() != nil, let uid = entry.number("u"), entry.text() != nil, entry.text() != nil,
            let path = entry.text("o")
        else { return nil }
        return (uid, path)
    }

    /// The last log-in's session keeps its display's name for as long as any of its processes lives. So the active
    /// one goes first, then one in the background, and never one that is closing.
    private func tryDisplays(of paths: ArraySlice<String>, logind: String, inBackground: String? = nil) {
        guard let path = paths.first else {
            return inBackground.map { finish(logind, $0) } ?? tryHostsSession(logind: logind)
        }
        func goOn(inBackground: String?) {
            tryDisplays(of: paths.dropFirst(), logind: logind, inBackground: inBackground)
        }
        bus.getProperty("Display", of: "Session", at: path) { reply in
            guard isOurs(reply.variantText() ?? "") else { return goOn(inBackground: inBackground) }
            bus.getProperty("State", of: "Session", at: path) { reply in
                switch reply.variantText() {
                case "active": finish(logind, path)
                case "closing": goOn(inBackground: inBackground)
                default: goOn(inBackground: path)
                }
            }
        }
    }

    /// Under startx and GDM the session names no display, and has the X server among its processes.
    private func tryHostsSession(logind: String) {
        guard case .showing(_, let host?) = choice else { return finish(logind, nil) }
        bus.callManager("GetSessionByPID", [.number(UInt32(host))]) { reply in
            guard let path = reply.text("o") else { return finish(reply.sender, nil) }
            bus.getProperty("Display", of: "Session", at: path) { reply in
                let display = reply.variantText() ?? ""
                finish(reply.sender, display.isEmpty || isOurs(display) ? path : nil)
            }
        }
    }

    private func isOurs(_ display: String) -> Bool {
        guard case .showing(let isDisplay, _) = choice else { return false }
        return !display.isEmpty && isDisplay(display)
    }
}
