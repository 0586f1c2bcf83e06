import CX11
import IdleCore

/// Takes the focus for the shield, and leaves it afterwards where the locker alone would have left it.
///
/// When a lock screen goes, the pointer enters the shield and not the desk. A window manager whose focus follows the
/// pointer would hear of that late, and undo the focus that the locker has given back. So both are played again.
struct ShieldFocus {
    private let connection: XConnection
    private var focusBefore: (window: WindowID, revert: UInt32)?
    /// Window managers ignore a crossing that comes of a grab's end.
    private var wasEnteredNormally = false
    /// The window manager's active window when the shield came.
    private let activeBefore: WindowID?
    /// The locker has asked the window manager to activate that window again.
    var wasActivationAsked = false

    init(_ connection: XConnection) {
        self.connection = connection
        // Under a dead daemon's shield, only that daemon's helper window tells where the focus was.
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

    /// A focus that has moved on since is the window manager's choice.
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
        // A locker that is kept waiting for its grabs takes the focus, which then goes with the locker's window.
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
