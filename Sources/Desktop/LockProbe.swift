import CX11
import IdleCore
import Linux

/// Finds out who has the keyboard, and whether a lock screen is up.
struct LockProbe {
    struct LockScreen {
        let window: WindowID
        let process: Process?
        let names: [String]
    }

    let connection: Connection
    let configuration: Configuration
    /// The lock command's job, if a process belongs to it.
    let lockerJob: (Process) -> JobID?

    /// Nil if the server does not answer.
    func isKeyboardGrabbed() -> Bool? {
        guard !connection.isStalled else { return nil }
        // On an unmapped window a grab can only fail, so it takes nothing, and how it fails tells.
        let async = UInt8(GrabModeAsync)
        let question = xcb_grab_keyboard(connection.xcb, 0, WindowID(connection.helper), 0, async, async)
        let status = connection.answer(question.sequence) { $0.load(as: xcb_grab_keyboard_reply_t.self).status }
        return status.map { Int32($0) == AlreadyGrabbed }
    }

    /// A locker's override-redirect windows, if they cover the screen and nothing large is above them. Half the
    /// screen is enough, because monitors of different sizes leave parts of it unseen.
    func lockScreen() -> LockScreen? {
        guard let screen = connection.answer(connection.askGeometry(of: connection.rootID)),
            let windows = connection.answer(connection.queryTree(of: connection.rootID))?.children
        else { return nil }
        let half = Int(screen.width) * Int(screen.height) / 2
        let questions = windows.map { ($0, connection.askAttributes(of: $0), connection.askGeometry(of: $0)) }
        let answers = questions.map { ($0.0, connection.answer($0.1), connection.answer($0.2)) }
        var covered = 0
        for case (let window, let attributes?, let geometry?) in answers.reversed() {
            let area = Int(geometry.width) * Int(geometry.height)
            guard attributes.isViewable, !attributes.isInputOnly, area >= half / 8 else { continue }
            if attributes.override_redirect != 0, let locker = locker(of: window) {
                covered += area
                if covered >= half { return locker }
            } else if area >= half {
                return nil
            }
        }
        return nil
    }

    func stillShowing(_ window: WindowID) -> LockScreen? {
        guard let attributes = connection.answer(connection.askAttributes(of: window)), attributes.isViewable,
            attributes.override_redirect != 0
        else { return nil }
        return locker(of: window)
    }

    private func locker(of window: WindowID) -> LockScreen? {
        let process = connection.pid(of: window).map(Process.init)
        let className = connection.property(.windowClass, of: window)?.classNames.className
        let names = [className, process?.name].compactMap { $0?.lowercased() }
        // xscreensaver looks the same when it has only blanked the screen, and then any key opens the desk.
        if names.contains(where: { $0.starts("xscreensaver") }),
            let status = connection.property(.saverStatus, of: connection.rootID)?.numbers.first,
            Atom(status) != connection.atoms[.lock]
        {
            return nil
        }
        let isLocker = names.contains(where: configuration.isLocker) || process.flatMap(lockerJob) != nil
        return isLocker ? LockScreen(window: window, process: process, names: names) : nil
    }
}
