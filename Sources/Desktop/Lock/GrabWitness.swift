import CX11
import IdleCore

/// Sees, through the RECORD extension, which client asks for the keyboard or the pointer, and what it is answered.
///
/// The ranges that it records hold those requests and their replies, and the coming and going of clients. They hold
/// no event of any kind, so no key, click or motion ever reaches it. While no lock is pending it hears only that the
/// keyboard has been granted, which is how a locker that the user has started shows itself.
final class GrabWitness {
    /// No client has this id, which is the server's own.
    private static let nobody: UInt32 = 0

    let recorder: Recorder
    private let control: XConnection
    private let decoder: GrabDecoder
    private var clients: ClientDirectory
    /// By client, what its next reply is about.
    private var asked: [UInt32: Devices] = [:]
    private var isWitnessing = false
    private var wasKeyboardGranted = false
    /// The last other client that was granted the keyboard while no lock was pending. Nil if a grab is older than xlull.
    private(set) var lastGrantee: UInt32?

    /// Nil if the server lacks the extension.
    init?(_ control: XConnection, clients: ClientDirectory) {
        guard let recorder = Recorder(control) else { return nil }
        self.recorder = recorder
        self.clients = clients
        self.control = control
        decoder = GrabDecoder(inputOpcode: control.inputOpcode.map(UInt8.init) ?? 0)
        listen()
        if control.grabbedDevices()?.contains(.keyboard) == false { lastGrantee = Self.nobody }
    }

    /// It is in time: a locker needs many round trips before its first grab, and this needs none.
    func start() {
        isWitnessing = true
        recorder.stop()
        recorder.start(decoder.ranges)
    }

    func stop() {
        isWitnessing = false
        recorder.stop()
        asked = [:]
        clients.forgetAll()
        listen()
    }

    /// A window manager grabs the keyboard whenever a window is moved, which must cost no wake-up.
    private func listen() {
        recorder.start(decoder.keyboardReplies, except: control.managerClient)
    }

    /// Whether a program has been granted the keyboard since the last call, while nothing was witnessed.
    func takeKeyboardGrant() -> Bool {
        defer { wasKeyboardGranted = false }
        return wasKeyboardGranted
    }

    /// What has come since the last call, with repeats left out. Nil if nothing has.
    func takeReports() -> [GrabReport]? {
        var reports: [GrabReport] = []
        let hasRead = recorder.take { piece in
            for report in read(piece) where report != reports.last { reports.append(report) }
        }
        return hasRead ? reports : nil
    }

    private func read(_ piece: Recorder.Piece) -> [GrabReport] {
        let id = piece.client
        guard isWitnessing else {
            guard piece.category == .fromServer, decoder.answer(in: piece.bytes) == .granted else { return [] }
            // The manager may have started after xlull.
            guard id != control.managerClient else {
                recorder.leaveOut(id)
                return []
            }
            wasKeyboardGranted = true
            if !control.isOurs(id) { lastGrantee = id }
            return []
        }
        switch piece.category {
        case .clientStarted:
            return [.connected(clients.client(owning: id))]
        case .clientDied:
            clients.forget(id)
            asked[id] = nil
            return [.disconnected(id)]
        case .fromClient:
            return decoder.requests(in: piece.bytes, areSwapped: piece.isSwapped).compactMap { note($0, by: id) }
        case .fromServer:
            guard let devices = asked.removeValue(forKey: id), let answer = decoder.answer(in: piece.bytes) else {
                return []
            }
            let client = clients.client(owning: id)
            return [answer == .granted ? .granted(devices, to: client) : .refused(devices, to: client)]
        case .startOfData, .endOfData:
            return []
        }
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
