import Linux

/// Which of logind's sessions xlull serves.
package enum SessionChoice {
    case named(String)
    /// The session that shows a display. If no session names the display, the session of the `host` process is used,
    /// provided that `host` is not nil.
    case showing(isDisplay: (String) -> Bool, host: Int?)
}

/// Finds the object path of the chosen session. The daemon's own session cannot simply be used: the daemon may have
/// been started from a remote login, or by a user unit, for which logind picks one of the user's sessions regardless of
/// the display.
struct SessionSearch {
    let choice: SessionChoice
    unowned let bus: BusConnection
    /// Called with the name of logind's connection (or the bus's own name if there is no logind), and with the
    /// session's path if one was found.
    let finish: (_ sender: String, _ path: String?) -> Void

    func start() {
        switch choice {
        case .named(let id):
            bus.callManager("GetSession", [.text(id)]) { finish($0.sender, $0.text("o")) }
        case .showing:
            bus.callManager("ListSessions") { tryDisplays(of: Self.candidates(in: $0)[...], logind: $0.sender) }
        }
    }

    /// Returns the paths of this user's sessions, or of all sessions for root. Another user's session can claim any
    /// display, and must not be able to unlock this one.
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

    /// Looks among `paths` for a session that names the display. An earlier login's session keeps its display's name
    /// for as long as any of its processes lives. So an active session is preferred to one in the background, and a
    /// closing session is never chosen.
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

    /// Falls back to the session of the host process. Under startx and GDM the session names no display, but the X
    /// server is one of its processes.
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
