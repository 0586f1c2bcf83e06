import CX11
import IdleCore

/// Empties the PRIMARY and CLIPBOARD selections. A clipboard manager restores the text when a selection loses its
/// owner, so xlull goes on owning an emptied selection until someone copies again.
struct Selections {
    let connection: XConnection

    var all: [Atom] { [Atom(XCB_ATOM_PRIMARY.rawValue), connection.atoms[.clipboard]] }

    /// Empties the selections that the programs of `windows` own. Also empties a selection that a clipboard manager has
    /// taken over, whichever program the text came from.
    func empty(ownedWith windows: [WindowID]) {
        let owners = Set((windows + [connection.clipboardManager].compactMap { $0 }).map(connection.owner))
        for selection in all {
            guard let holder = connection.holder(of: selection), isProgram(holder, among: owners) else { continue }
            XSetSelectionOwner(connection.display, selection, connection.helper, Time(CurrentTime))
        }
    }

    /// Answers a SelectionRequest, so that a program that pastes learns at once that there is no text. A request for
    /// TARGETS does get a list, because parcellite takes a refusal of TARGETS to mean that the owner has gone.
    func notice(_ event: XEvent) {
        guard event.type == SelectionRequest else { return }
        let request = event.xselectionrequest
        var answer = XEvent()
        answer.xselection.type = SelectionNotify
        answer.xselection.requestor = request.requestor
        answer.xselection.selection = request.selection
        answer.xselection.target = request.target
        answer.xselection.time = request.time
        if request.target == connection.atoms[.targets] {
            var format = UInt32(request.target)
            xcb_change_property(
                connection.xcb, 0, WindowID(request.requestor), UInt32(request.property), XCB_ATOM_ATOM.rawValue, 32, 1,
                &format)
            answer.xselection.property = request.property
        }
        XSendEvent(connection.display, request.requestor, 0, 0, &answer)
    }

    private func isProgram(_ holder: WindowID, among owners: Set<UInt32>) -> Bool {
        if owners.contains(connection.owner(of: holder)) { return true }
        guard let pid = connection.pid(of: holder) else { return false }
        return owners.contains { connection.pid(of: $0) == pid }
    }
}

extension XConnection {
    /// The window of the clipboard manager, which keeps the clipboard's contents when their owner exits.
    package var clipboardManager: WindowID? { holder(of: atoms[.clipboardManager]) }
}
