import CX11

/// xscreensaver's status, which it keeps on the root window.
///
/// xscreensaver turns a blank into a lock with no new grab or window, so only the status tells of that. The root's
/// properties are watched during a blank and at no other time, because a status bar may change one every second.
extension XConnection {
    /// Returns whether xscreensaver has locked, or nil if it has no status. If it has only blanked the screen, the next
    /// change of its status causes an event.
    func readXScreenSaverLock() -> Bool? {
        var status = saverStatus
        if status == atoms[.blank] {
            selectEvents(PropertyChangeMask, onRoot: rootID, for: .saverStatus)
            // The status may have changed before the events were selected.
            status = saverStatus
            if status != atoms[.blank] { selectEvents(0, onRoot: rootID, for: .saverStatus) }
        }
        // From 6.11 on, xscreensaver says AUTH while its password dialog shows.
        return status.map { $0 == atoms[.lock] || $0 == atoms[.auth] }
    }

    /// Returns true if the event tells of a change of the status. That ends the watch. So does a free keyboard,
    /// because an xscreensaver that is killed leaves its status behind.
    func noticeXScreenSaverChange(_ event: XEvent) -> Bool {
        guard event.type == PropertyNotify, event.xproperty.window == root else { return false }
        let hasChanged = event.xproperty.atom == atoms[.saverStatus]
        if hasChanged || grabbedDevices()?.contains(.keyboard) == false {
            selectEvents(0, onRoot: rootID, for: .saverStatus)
        }
        return hasChanged
    }

    private var saverStatus: Atom? { property(.saverStatus, of: rootID)?.numbers.first.map { Atom($0) } }
}
