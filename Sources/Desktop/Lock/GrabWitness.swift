import CX11
import IdleCore

/// Sees, through the RECORD extension, which client asks to grab the keyboard or the pointer, and the server's reply.
///
/// The recorded ranges hold those requests, their replies, and the connecting and disconnecting of clients. They hold
/// no event of any kind, so no key, click or motion ever reaches the witness. While no lock is pending, the witness
/// hears only that the keyboard has been granted. That is how xlull notices a locker that the user has started.
final class GrabWitness {
    /// The server's own client id, which no client has.
    private static let nobody: UInt32 = 0

    let recorder: Recorder
    private let control: XConnection
    private let decoder: GrabDecoder
    private var clients: ClientDirectory
    /// For each client id, the devices of the grab request that the client's next reply will answer.
    private var asked: [UInt32: Devices] = [:]
    /// The pieces that wait for a stalled server to name a client. A locker without a name could never be proven.
    private var unread: [Recorder.Piece] = []
    private var isWitnessing = false
    private var wasKeyboardGranted = false
    /// The last other client that was granted the keyboard while no lock was pending. Nil if the keyboard was already
    /// grabbed when xlull started, and no grant has been seen since.
    private(set) var lastGrantee: UInt32?

    /// Returns nil if the server lacks the RECORD extension.
    init?(_ control: XConnection, clients: ClientDirectory) {
        guard let recorder = Recorder(control) else { return nil }
        self.recorder = recorder
        self.clients = clients
        self.control = control
        decoder = GrabDecoder(inputOpcode: control.inputOpcode.map(UInt8.init) ?? 0)
        listen()
        if control.grabbedDevices()?.contains(.keyboard) == false { lastGrantee = Self.nobody }
    }

    /// Starts to record all grabs. Recording begins in time, because a locker needs many round trips before its first
    /// grab, and this call needs none.
    func start() {
        isWitnessing = true
        recorder.stop()
        recorder.start(decoder.ranges)
    }

    func stop() {
        isWitnessing = false
        recorder.stop()
        asked = [:]
        unread = []
        clients.forgetAll()
        listen()
    }

    /// Records only who is granted the keyboard. The window manager is left out, because it grabs the keyboard
    /// whenever a window is moved, and that must not wake the daemon.
    private func listen() {
        recorder.start(decoder.keyboardRanges, except: control.managerClient)
    }

    /// Returns true if a program has been granted the keyboard since the last call, while no lock was pending.
    func takeKeyboardGrant() -> Bool {
        defer { wasKeyboardGranted = false }
        return wasKeyboardGranted
    }

    /// Returns the reports since the last call, without consecutive repeats. Returns nil if nothing was read.
    func takeReports() -> [GrabReport]? {
        let hasRead = recorder.take { unread.append($0) }
        var reports: [GrabReport] = []
        var done = 0
        while done < unread.count, let new = read(unread[done]) {
            for report in new where report != reports.last { reports.append(report) }
            done += 1
        }
        unread.removeFirst(done)
        return hasRead || !reports.isEmpty ? reports : nil
    }

    /// Returns nil, and changes nothing, if the piece has to wait until the server answers again.
    private func read(_ piece: Recorder.Piece) -> [GrabReport]? {
        let id = piece.client
        guard isWitnessing || piece.category == .fromClient else {
            if piece.category == .fromServer { noteGrant(in: piece) }
            return []
        }
        switch piece.category {
        case .clientStarted:
            return clients.client(owning: id).map { [.connected($0)] }
        case .clientDied:
            clients.forget(id)
            asked[id] = nil
            return [.disconnected(id)]
        case .fromClient:
            return decoder.requests(in: piece.bytes, areSwapped: piece.isSwapped).compactMap { note($0, by: id) }
        case .fromServer:
            guard let client = clients.client(owning: id) else { return nil }
            guard let devices = asked.removeValue(forKey: id), let answer = decoder.answer(in: piece.bytes) else {
                return []
            }
            return [answer == .granted ? .granted(devices, to: client) : .refused(devices, to: client)]
        case .startOfData, .endOfData:
            return []
        }
    }

    /// Reads a reply that was recorded while no lock is pending.
    private func noteGrant(in reply: Recorder.Piece) {
        let id = reply.client
        let isForPointer = asked.removeValue(forKey: id) == .pointer
        // The window manager may have started after xlull, in which case `listen` could not leave it out.
        guard id != control.managerClient else { return recorder.leaveOut(id) }
        guard !isForPointer, decoder.answer(in: reply.bytes) == .granted else { return }
        wasKeyboardGranted = true
        if !control.isOurs(id) { lastGrantee = id }
    }

    private func note(_ request: GrabDecoder.Request, by id: UInt32) -> GrabReport? {
        switch request {
        case .grab(let devices):
            asked[id] = devices
            return nil
        case .ungrab(let devices):
            return .released(devices, by: id)
        }
    }
}
