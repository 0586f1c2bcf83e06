import CX11
import IdleCore
import Linux

/// One daemon a display. The claim is a selection: only someone who may use the display can hold it, and it goes with
/// its holder, however that ends.
extension XConnection {
    /// The request that frees the server, for a keeper to send if the daemon dies while it has the server grabbed.
    package static var requestToUngrabServer: [UInt8] {
        withUnsafeBytes(
            of: xcb_ungrab_server_request_t(major_opcode: UInt8(XCB_UNGRAB_SERVER), pad0: 0, length: 1), Array.init)
    }

    /// Returns the pid of the daemon that holds it already, or nil if it is now ours. A keeper runs one daemon at a
    /// time, so a holder with the same `keeper` is dead. That one keeps the claim until `replacePredecessor`.
    package func claimDisplay(pid: Int, keeper: String?) -> Int? {
        set(.pid, of: WindowID(helper), toNumbers: [UInt32(pid)])
        if let keeper { set(.keeper, of: WindowID(helper), toTexts: [keeper]) }
        // Two daemons that start together take turns.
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

    /// Ends the predecessor's connection, and takes its claim and the selections that it has emptied. Then
    /// `takeGrabs` is called. No other client acts meanwhile, and keys wait. `handOver` is called first.
    ///
    /// Returns false if the keeper has let the predecessor go already, and another daemon has claimed the display.
    func replacePredecessor(handOver: () -> Void, takeGrabs: () -> Void) -> Bool {
        var isOursToClaim = false
        whileOthersWait {
            // A client's ids go to the next one, but its selections go with it.
            let claimant = holder(of: atoms[.daemon])
            isOursToClaim = claimant == nil || claimant == predecessor
            guard isOursToClaim, !isStalled else { return }
            let emptied = Selections(connection: self).all.filter { claimant != nil && holder(of: $0) == claimant }
            freezeKeyboard()
            handOver()
            if let claimant { XKillClient(display, XID(claimant)) }
            // The predecessor may have held the keyboard.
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

    /// It changes at each `--exit`.
    package var exitMark: UInt32 { property(.exitMark, of: rootID)?.numbers.first ?? 0 }

    func markExit() {
        set(.exitMark, of: rootID, toNumbers: [UInt32(truncatingIfNeeded: Clocks.sinceBoot.wholeMilliseconds)])
    }

    /// Tells those who wait in `awaitDaemon` that requests are taken now, as ICCCM has a selection's manager do.
    package func announceDaemon() {
        var event = XEvent()
        event.xclient.type = ClientMessage
        event.xclient.window = root
        event.xclient.message_type = atoms[.manager]
        event.xclient.format = 32
        event.xclient.data.l = (0, Int(atoms[.daemon]), Int(helper), 0, 0)
        for root in roots { XSendEvent(display, Window(root), 0, StructureNotifyMask, &event) }
    }

    /// A daemon has the claim a moment before it takes requests, and a dead one until its successor does. Returns what
    /// `connect` gives by then, or nil at once if nobody has the claim.
    package func awaitClaimant<Peer>(connect: () -> Peer?) -> Peer? {
        let end = Instant.now + .seconds(2)
        while holder(of: atoms[.daemon]) != nil, .now < end {
            if let peer = connect() { return peer }
            Clocks.pause(for: .milliseconds(10))
        }
        return nil
    }

    /// Returns what `connect` gives once that is something, and sleeps in between. Nil if the display has gone.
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
