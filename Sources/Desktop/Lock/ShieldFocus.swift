import CX11
import IdleCore

/// Takes the focus for the shield, and afterwards leaves the focus where the locker alone would have left it.
///
/// When a lock screen goes, the pointer enters the shield instead of the user's window. A window manager whose focus
/// follows the pointer would get its EnterNotify only when the shield goes, and would undo the focus that the locker
/// has given back. So `leave` replays both the pointer's crossing and the locker's request for the focus.
struct ShieldFocus {
    private let connection: XConnection
    private var focusBefore: (window: WindowID, revert: UInt32)?
    /// True if the last EnterNotify had the mode NotifyNormal. Window managers ignore a crossing that is caused by the
    /// end of a grab.
    private var wasEnteredNormally = false
    /// The window manager's active window at the time when the shield was raised.
    private let activeBefore: WindowID?
    /// True if the locker has asked the window manager to activate `activeBefore` again.
    var wasActivationAsked = false

    init(_ connection: XConnection) {
        self.connection = connection
        // While a dead daemon's shield is up, the earlier focus is known only from a property on that daemon's
        // helper window.
        let inherited = connection.predecessor.flatMap { connection.property(.focusBefore, of: $0) }?.numbers ?? []
        guard inherited.count == 3 else {
            activeBefore = connection.activeWindow
            return
        }
        activeBefore = inherited[0] == 0 ? nil : inherited[0]
        focusBefore = (inherited[1], inherited[2])
    }

    mutating func notice(_ event: XEvent) {
        if event.type == EnterNotify { wasEnteredNormally = event.xcrossing.mode == NotifyNormal }
    }

    mutating func take(for shield: Window) {
        let focus = connection.reply(to: connection.getFocus())
        guard focus?.focus != WindowID(shield) else { return }
        if let focus, !connection.isOurs(focus.focus) { focusBefore = (focus.focus, UInt32(focus.revert_to)) }
        note(focusBefore.map { [activeBefore ?? 0, $0.window, $0.revert] } ?? [])
        XSetInputFocus(connection.display, shield, Int32(RevertToPointerRoot), Time(CurrentTime))
    }

    private func note(_ numbers: [UInt32]) {
        connection.set(.focusBefore, of: WindowID(connection.helper), toNumbers: numbers)
    }

    /// Gives the focus back to the window that had it. If the focus has since moved to another client's window, the
    /// window manager has chosen that window, and the focus stays there.
    func giveBack() {
        guard let before = focusBefore, let now = connection.reply(to: connection.getFocus()) else { return }
        let isNowhere = now.focus == None || now.focus == PointerRoot
        guard connection.isOurs(now.focus) || isNowhere else { return }
        XSetInputFocus(
            connection.display, Window(before.window), Int32(truncatingIfNeeded: before.revert), Time(CurrentTime))
    }

    mutating func leave(by destroyShield: () -> Void) {
        note([])
        giveBack()
        // A locker that has to wait for its grabs takes the focus, and the focus is then lost when the locker's window
        // is destroyed.
        if let activeBefore, connection.focusedWindow.map(connection.isOurs) ?? true {
            XSetInputFocus(connection.display, Window(activeBefore), Int32(RevertToPointerRoot), Time(CurrentTime))
        }
        var event = XEvent()
        while XCheckTypedEvent(connection.display, EnterNotify, &event) != 0 { notice(event) }
        if !wasEnteredNormally { _ = connection.grab(.pointer, on: connection.rootID) }
        destroyShield()
        xcb_ungrab_pointer(connection.xcb, 0)
        if wasActivationAsked, let activeBefore { connection.activate(activeBefore) }
    }
}
