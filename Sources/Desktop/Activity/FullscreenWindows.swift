import CX11
import IdleCore

/// Finds the fullscreen windows that can be seen.
extension XConnection {
    /// The number of points at which a window is tested, both across and down. The window counts as visible if it is on
    /// top at any point of that grid.
    private static let probesAcross = 3

    func fullscreenWindows(_ scope: FullscreenScope) -> [WindowID] {
        guard scope != .none else { return [] }
        let named: [WindowID] = property(.activeWindow, of: rootID)?.numbers ?? []
        let active = Array(named.prefix(1)).filter { $0 != 0 }
        let others = scope == .any ? topLevelWindows().filter { !active.contains($0) } : []
        return fullscreen(among: active) + fullscreen(among: others).filter(canBeSeen)
    }

    private func fullscreen(among windows: [WindowID]) -> [WindowID] {
        let states = windows.map { getProperty(.netState, of: $0) }.map {
            reply(to: $0)?.numbers.map { Atom($0) } ?? []
        }
        return zip(windows, states).filter { $1.contains(atoms[.fullscreen]) && !$1.contains(atoms[.hidden]) }.map {
            $0.0
        }
    }

    /// True if the window is viewable, and is on the screen and on top at one of the tested points. Window managers
    /// hide another workspace's windows by unmapping them or their frames, or by moving them off the screen.
    private func canBeSeen(_ window: WindowID) -> Bool {
        guard let size = size(of: window), let screen = self.size(of: rootID) else { return false }
        let lineage = sequence(first: window) { self.reply(to: self.queryTree(of: $0))?.parent }
        guard let frame = Array(lineage.prefix { $0 != self.rootID }).last else { return false }
        let middles = (0..<Self.probesAcross).map { 2 * $0 + 1 }
        let cookies = middles.flatMap { column in
            middles.map { row in
                let x = Int16(clamping: size.width * column / (2 * Self.probesAcross))
                let y = Int16(clamping: size.height * row / (2 * Self.probesAcross))
                return Cookie<xcb_translate_coordinates_reply_t>(
                    sequence: xcb_translate_coordinates(xcb, window, rootID, x, y).sequence)
            }
        }
        return cookies.compactMap { reply(to: $0) }.contains { point in
            let isOnScreen =
                (0..<screen.width).contains(Int(point.dst_x)) && (0..<screen.height).contains(Int(point.dst_y))
            return isOnScreen && point.child == frame && reply(to: getAttributes(of: window))?.isViewable == true
        }
    }
}
