import CX11
import IdleCore
import Linux

/// Keeps each display to one daemon. A daemon claims the display by owning a selection. Only a client that may use the
/// display can own the selection, and the server releases it however the owner's connection ends.
extension XConnection {
    /// How long a request waits for a daemon that has claimed the display. A daemon that hangs must not prevent a lock.
    static let claimPatience: Duration = .seconds(2)

    /// The present time, in the form in which it is kept on the root window.
    static var timeMark: UInt32 { UInt32(truncatingIfNeeded: Clocks.sinceBoot.wholeMilliseconds) }

    /// The bytes of an UngrabServer request, for the keeper to send if the daemon dies while it has the server grabbed.
    package static var requestToUngrabServer: [UInt8] {
        withUnsafeBytes(
            of: xcb_ungrab_server_request_t(major_opcode: UInt8(XCB_UNGRAB_SERVER), pad0: 0, length: 1), Array.init)
    }

    /// Claims the display. Returns the pid of another daemon that already has the claim, or nil if this daemon may run.
    ///
    /// A keeper runs one daemon at a time, so a holder with the same `keeper` is dead. That holder becomes
    /// `predecessor`, and keeps the claim until `replacePredecessor` is called.
    package func claimDisplay(pid: Int, keeper: String?) -> Int? {
        set(.pid, of: WindowID(helper), toNumbers: [UInt32(pid)])
        if let keeper { set(.keeper, of: WindowID(helper), toTexts: [keeper]) }
        // The server is grabbed so that two daemons that start together take turns. Xlib's calls wait for a stalled
        // server, where `holder(of:)` would give up and make the display look free.
        XGrabServer(display)
        let holder = WindowID(XGetSelectionOwner(display, atoms[.daemon]))
        if holder == 0 { XSetSelectionOwner(display, atoms[.daemon], helper, 0) }
        XUngrabServer(display)
        guard holder != 0 else { return nil }
        guard keeper == nil || property(.keeper, of: holder)?.texts.first != keeper else {
            predecessor = holder
            return nil
        }
        return Int(property(.pid, of: holder)?.numbers.first ?? 0)
    }

    /// Calls `handOver`, kills the predecessor's connection, takes over its claim and the selections that it has
    /// emptied, and then calls `takeGrabs`. Meanwhile the server is grabbed and the keyboard is frozen, so no other
    /// client acts and key events wait.
    ///
    /// Returns false if the keeper has already closed the predecessor's connection, and another daemon has claimed
    /// the display.
    func replacePredecessor(handOver: () -> Void, takeGrabs: () -> Void) -> Bool {
        var isOursToClaim = false
        whileOthersWait {
            // The server reuses a closed client's resource ids, but releases its selections. So the owner of the
            // selection, and not the window id alone, tells whether the predecessor is still connected.
            let claimant = holder(of: atoms[.daemon])
            isOursToClaim = claimant == nil || claimant == predecessor
            guard isOursToClaim, !isStalled else { return }
            let emptied = Selections(connection: self).all.filter { claimant != nil && holder(of: $0) == claimant }
            freezeKeyboard()
            handOver()
            if let claimant { XKillClient(display, XID(claimant)) }
            // The first freeze has failed if the predecessor held the keyboard.
            freezeKeyboard()
            predecessor = nil
            for selection in emptied + [atoms[.daemon]] { XSetSelectionOwner(display, selection, helper, 0) }
            takeGrabs()
            xcb_ungrab_keyboard(xcb, 0)
        }
        return isOursToClaim
    }

    private func freezeKeyboard() {
        xcb_discard_reply(xcb, xcb_grab_keyboard(xcb, 0, rootID, 0, UInt8(GrabModeAsync), UInt8(GrabModeSync)).sequence)
    }

    /// A number on the root window that changes at each `--exit`.
    package var exitMark: UInt32 { property(.exitMark, of: rootID)?.numbers.first ?? 0 }

    func markExit() {
        set(.exitMark, of: rootID, toNumbers: [Self.timeMark])
    }

    /// Tells the clients that wait in `awaitDaemon` that the daemon accepts requests. The announcement is the MANAGER
    /// message that ICCCM prescribes for the owner of a manager selection.
    package func announceDaemon() {
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = root
        event.xclient.message_type = atoms[.manager]
        event.xclient.format = 32
        event.xclient.data.l = (0, Int(atoms[.daemon]), Int(helper), 0, 0)
        for root in roots { XSendEvent(display, Window(root), 0, StructureNotifyMask, &event) }
    }

    /// Retries `connect` for a limited time while the display is claimed, and returns its first result. Returns nil at
    /// once if nobody has the claim. The wait is needed because a daemon has the claim a moment before it accepts
    /// requests, and a dead daemon keeps the claim until its successor takes over.
    package func awaitClaimant<Peer>(connect: () -> Peer?) -> Peer? {
        var peer: Peer?
        poll(for: Self.claimPatience) {
            guard holder(of: atoms[.daemon]) != nil else { return true }
            peer = connect()
            return peer != nil
        }
        return peer
    }

    func poll(for limit: Duration, until isDone: () -> Bool) {
        let end = Instant.now + limit
        while !isDone(), .now < end { Clocks.pause(for: .milliseconds(10)) }
    }

    /// Calls `connect` until it returns a value, and sleeps until the next X event between attempts. Returns nil if the
    /// connection to the display is lost.
    package func awaitDaemon<Peer>(connect: () -> Peer?) -> Peer? {
        XSelectInput(display, root, StructureNotifyMask)
        XSync(display, 0)
        while !isLost {
            while nextEvent() != nil {}
            if let peer = connect() { return peer }
            if !isLost { _ = awaitReady(descriptor, within: nil) }
        }
        return nil
    }
}
