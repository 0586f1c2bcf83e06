import CX11
import IdleCore
import Linux

/// Looks at the keyboard's grab and at the windows on top. What they amount to is the core's to say.
struct DisplayProber {
    let connection: XConnection
    let jobOf: (Process) -> Job?

    func probe() -> DisplayProbe {
        var probe = DisplayProbe(isKeyboardGrabbed: isKeyboardGrabbed())
        guard probe.isKeyboardGrabbed == true else { return probe }
        probe.screenArea = connection.reply(to: connection.getGeometry(of: connection.rootID))?.area ?? 0
        probe.windows = visibleWindows()
        let saverStatus = connection.property(.saverStatus, of: connection.rootID)?.numbers.first
        probe.isXScreenSaverLocked = saverStatus.map { Atom($0) == connection.atoms[.lock] }
        // A locker may have ended while the windows were looked at.
        probe.isKeyboardGrabbed = isKeyboardGrabbed()
        return probe
    }

    /// Nil if the server does not answer.
    private func isKeyboardGrabbed() -> Bool? {
        guard !connection.isStalled else { return nil }
        // On an unmapped window a grab can only fail, so it takes nothing, and how it fails tells.
        let async = UInt8(GrabModeAsync)
        let cookie = xcb_grab_keyboard(connection.xcb, 0, WindowID(connection.helper), 0, async, async)
        let status = connection.reply(to: cookie.sequence) { $0.load(as: xcb_grab_keyboard_reply_t.self).status }
        return status.map { Int32($0) == AlreadyGrabbed }
    }

    private func visibleWindows() -> [DisplayProbe.Window] {
        let children = connection.reply(to: connection.queryTree(of: connection.rootID))?.children ?? []
        let cookies = children.reversed().map {
            (id: $0, attributes: connection.getAttributes(of: $0), geometry: connection.getGeometry(of: $0))
        }
        let replies = cookies.map { ($0.id, connection.reply(to: $0.attributes), connection.reply(to: $0.geometry)) }
        return replies.compactMap { id, attributes, geometry in
            guard let attributes, let geometry, attributes.isViewable, !attributes.isInputOnly else { return nil }
            let owner = attributes.override_redirect != 0 ? owner(of: id) : nil
            return DisplayProbe.Window(id: id, area: geometry.area, owner: owner)
        }
    }

    private func owner(of window: WindowID) -> DisplayProbe.Owner {
        let process = connection.pid(of: window).map(Process.init)
        return DisplayProbe.Owner(
            className: connection.property(.windowClass, of: window)?.classNames.className, pid: process?.pid,
            processName: process.flatMap { $0.isRunning ? $0.name : nil }, job: process.flatMap(jobOf))
    }
}
