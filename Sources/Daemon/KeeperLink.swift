import Control
import Desktop
import IdleCore
import Linux

/// The daemon's side of `xlull-start`, which holds its notes and its X connection for a successor.
package final class KeeperLink {
    /// They are stored apart, so that a key press does not write out every window.
    enum Subject: Int, CaseIterable {
        case session, windows, settings
    }

    /// Holds the display's mark of its last `--exit`, as the keeper's first daemon found it.
    private static let exitSlot = Subject.allCases.count

    /// The same for all daemons of one keeper.
    let name: String
    private let socket: Descriptor
    private let shelf: Shelf
    private var lastSessionNotes: Notes?

    /// Nil for a process that `xlull-start` did not start.
    package init?() {
        guard let name = Process.takeVariable("XLULL_KEEPER"), let socket = try? Descriptor.handed(),
            let shelf = socket.receiveDescriptor()
        else { return nil }
        self.name = name
        self.socket = socket
        self.shelf = Shelf(shelf.descriptor)
    }

    var isAlive: Bool { !awaitHangUp(socket.number) }
    var hasNotes: Bool { !shelf.text(in: Subject.session.rawValue).isEmpty }

    func notes(on subject: Subject) -> Notes {
        Notes(text: shelf.text(in: subject.rawValue))
    }

    func store(_ notes: Notes, on subject: Subject) {
        if subject == .session {
            guard notes != lastSessionNotes else { return }
            lastSessionNotes = notes
        }
        shelf.put(notes.text, in: subject.rawValue)
    }

    /// Another daemon has the display, so the notes are out of date.
    func dropNotes() {
        for subject in Subject.allCases { shelf.put("", in: subject.rawValue) }
    }

    /// True if another keeper's daemon has been asked to exit while this keeper stood by.
    func isDismissed(by exitMark: UInt32) -> Bool {
        let first = UInt32(shelf.text(in: Self.exitSlot))
        if first == nil { shelf.put("\(exitMark)", in: Self.exitSlot) }
        return exitMark != first ?? exitMark && !hasNotes
    }

    func handOver(connection descriptor: Int32) {
        try? socket.send(descriptor: descriptor, with: XConnection.requestToUngrabServer)
    }
}
