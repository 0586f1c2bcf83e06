import CX11
import IdleCore

/// Sees, through the RECORD extension, which client asks for the keyboard or the pointer, and what it is answered.
///
/// The ranges that it records hold those requests and their replies, and the coming and going of clients. They hold
/// no event of any kind, so no key, click or motion ever reaches it.
final class GrabWitness {
    let recorder: Recorder
    private let decoder: GrabDecoder
    private var clients: ClientDirectory
    /// By client, what its next reply is about.
    private var asked: [UInt32: Devices] = [:]

    /// Nil if the server lacks the extension.
    init?(_ control: XConnection, clients: ClientDirectory) {
        guard let opcode = XConnection.opcode(of: "XInputExtension", on: control.display),
            let recorder = Recorder(control)
        else { return nil }
        self.recorder = recorder
        self.clients = clients
        decoder = GrabDecoder(inputOpcode: UInt8(opcode))
    }

    /// It is in time: a locker needs many round trips before its first grab, and this needs none.
    func start() {
        recorder.start(decoder.ranges)
    }

    func stop() {
        recorder.stop()
        asked = [:]
        clients.forgetAll()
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
