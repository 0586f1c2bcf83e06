import Control
import Desktop
import IdleCore
import Linux

/// The daemon's side of `xlull-start`, which holds its notes and its X connection for a successor.
package final class KeeperLink {
    /// The parts of the notes. Each is stored in its own slot, so that a key press does not rewrite every window's
    /// notes.
    enum Subject: Int, CaseIterable {
        case session, windows, settings
    }

    /// The slot for the display's exit mark, as the keeper's first daemon found it. The mark changes at each `--exit`.
    private static let exitSlot = Subject.allCases.count
    private static let authoritySlot = exitSlot + 1
    private static let authorityLimit = 1 << 20

    /// The keeper's unique name, which is the same for all daemons that one keeper starts.
    let name: String
    private let socket: Descriptor
    private let store: MemoryStore
    private let lastDeath: Instant
    private var lastSessionNotes: Notes?

    /// Fails if this process was not started by `xlull-start`.
    package init?() {
        guard let name = Process.takeVariable("XLULL_KEEPER"), let socket = try? Descriptor.handed(),
            let (file, bytes) = socket.receiveDescriptor()
        else { return nil }
        self.name = name
        self.socket = socket
        store = MemoryStore(file)
        lastDeath = Instant(sinceBoot: .nanoseconds(Int(String(decoding: bytes, as: UTF8.self)) ?? 0))
        keepAuthority()
    }

    var isAlive: Bool { !awaitHangUp(socket.number) }
    var hasNotes: Bool { !store.text(in: Subject.session.rawValue).isEmpty }

    func notes(on subject: Subject) -> Notes {
        Notes(text: store.text(in: subject.rawValue))
    }

    func store(_ notes: Notes, on subject: Subject) {
        if subject == .session {
            guard notes != lastSessionNotes else { return }
            lastSessionNotes = notes
        }
        store.put(notes.text, in: subject.rawValue)
    }

    /// Discards the notes. They are out of date once another daemon has claimed the display.
    func dropNotes() {
        for subject in Subject.allCases { store.put("", in: subject.rawValue) }
    }

    /// True if a daemon of this display has been asked to exit since the keeper's start.
    func isDismissed(by exitMark: UInt32) -> Bool {
        let first = UInt32(store.text(in: Self.exitSlot))
        if first == nil { store.put("\(exitMark)", in: Self.exitSlot) }
        return exitMark != first ?? exitMark
    }

    /// Returns what a dead daemon has left behind, or nil if it has left neither notes nor an open X connection.
    func inheritance(on connection: XConnection) -> Inheritance? {
        guard hasNotes || connection.predecessor != nil else { return nil }
        var inheritance = Inheritance(notes: notes(on: .session), windowNotes: notes(on: .windows), diedAt: lastDeath)
        inheritance.isDismissed = isDismissed(by: connection.exitMark)
        inheritance.startedJobs = store.receivedNumbers
        return inheritance
    }

    func receipt(for job: JobID) -> MemoryStore.Receipt {
        store.receipt(for: job)
    }

    /// Saves a copy of the Xauthority file. No display can be opened while reading that file hangs, so a successor then
    /// points `XAUTHORITY` at the saved copy.
    private func keepAuthority() {
        let path = Process.variable("XAUTHORITY") ?? "\(Process.variable("HOME") ?? "")/.Xauthority"
        let reading = try? BackgroundTask { (try? Files.read(path, limit: Self.authorityLimit)) ?? [] }
        if let bytes = reading?.result(within: Daemon.filePatience) {
            store.put(String(String.UnicodeScalarView(bytes.map(Unicode.Scalar.init))), in: Self.authoritySlot)
        } else if hasNotes {
            let bytes = store.text(in: Self.authoritySlot).unicodeScalars.map { UInt8(truncatingIfNeeded: $0.value) }
            if let copy = try? Files.keepInMemory(bytes) { Process.setVariable("XAUTHORITY", to: copy) }
        }
    }

    func handOver(connection descriptor: Int32) {
        try? socket.send(
            descriptor: descriptor, with: [KeeperMessage.connection.rawValue] + XConnection.requestToUngrabServer)
    }

    /// Gives the keeper the descriptor that delays sleep. For nil it sends a harmless descriptor instead, which makes
    /// the keeper close the previous one.
    func handOver(sleepDelay: Descriptor?) {
        try? socket.send(descriptor: (sleepDelay ?? store.file).number, with: [KeeperMessage.sleepDelay.rawValue])
    }
}
