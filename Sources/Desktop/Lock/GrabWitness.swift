import CX11
import IdleCore

/// Sees, through the RECORD extension, which client asks for the keyboard or the pointer, and what it is answered.
///
/// The ranges that it records hold those requests and their replies, and the coming and going of clients. They hold
/// no event of any kind, so no key, click or motion ever reaches it.
final class GrabWitness {
    private struct Recording {
        let context: xcb_record_context_t
        let sequence: UInt32
    }

    /// What one of RECORD's replies holds.
    private enum Category: UInt8 {
        case fromServer, fromClient, clientStarted, clientDied, startOfData, endOfData
    }

    /// A blocked i3lock asks ten thousand times, and must leave the loop room for its other work.
    private static let batchLimit = 2048

    private let control: XConnection
    /// A connection that records can do nothing else. It is opened at the start, because opening one waits without
    /// limit for a server that is stopped or grabbed.
    private let data: OpaquePointer
    private let decoder: GrabDecoder
    private var clients: ClientDirectory
    /// All but the last have been told to stop.
    private var recordings: [Recording] = []
    private var wanted: xcb_record_context_t?
    /// By client, what its next reply is about.
    private var asked: [UInt32: Devices] = [:]

    /// Nil if the server lacks the extension.
    init?(_ control: XConnection, clients: ClientDirectory) {
        guard shim_has_record(control.xcb) != 0, let data = xcb_connect(XDisplayString(control.display), nil) else {
            return nil
        }
        guard shim_has_record(data) != 0, let opcode = XConnection.opcode(of: "XInputExtension", on: control.display)
        else {
            xcb_disconnect(data)
            return nil
        }
        if shim_has_xtest(data) != 0 { xcb_test_grab_control(data, 1) }
        self.control = control
        self.data = data
        self.clients = clients
        decoder = GrabDecoder(inputOpcode: UInt8(opcode))
    }

    deinit {
        xcb_disconnect(data)
    }

    var descriptor: Int32 { xcb_get_file_descriptor(data) }
    var isLost: Bool { xcb_connection_has_error(data) != 0 }

    /// Nothing is waited for: a locker needs many round trips before its first grab, and this needs none.
    func start() {
        var everyClient = xcb_record_client_spec_t(XCB_RECORD_CS_ALL_CLIENTS.rawValue)
        let context = xcb_generate_id(data)
        let ranges = decoder.ranges
        xcb_record_create_context(data, context, 0, 1, UInt32(ranges.count), &everyClient, ranges)
        recordings.append(Recording(context: context, sequence: xcb_record_enable_context(data, context).sequence))
        wanted = context
        xcb_flush(data)
    }

    func stop() {
        if let wanted { discard(wanted) }
        wanted = nil
        asked = [:]
        clients.forgetAll()
    }

    /// What has come since the last call, with repeats left out. Nil if nothing has.
    func takeReports() -> [GrabReport]? {
        // Every client is sent MappingNotify.
        while let event = xcb_poll_for_event(data) { free(event) }
        var reports: [GrabReport]?
        for _ in 0..<Self.batchLimit {
            var reply: UnsafeMutableRawPointer?
            guard let recording = recordings.first, xcb_poll_for_reply(data, recording.sequence, &reply, nil) != 0
            else {
                break
            }
            defer { free(reply) }
            reports = reports ?? []
            for report in read(reply?.typed(), of: recording) where report != reports?.last { reports?.append(report) }
        }
        return reports
    }

    private func discard(_ context: xcb_record_context_t) {
        xcb_record_free_context(control.xcb, context)
        xcb_flush(control.xcb)
    }

    private func read(_ reply: UnsafePointer<xcb_record_enable_context_reply_t>?, of recording: Recording)
        -> [GrabReport]
    {
        guard let reply, let category = Category(rawValue: reply.pointee.category), category != .endOfData else {
            recordings.removeFirst()
            return []
        }
        guard recording.context == wanted else {
            // The order to stop, on the other connection, has overtaken the one to start.
            if category == .startOfData { discard(recording.context) }
            return []
        }
        let id = reply.pointee.xid_base
        guard !control.isOurs(id) else { return [] }
        let bytes = Array(
            UnsafeBufferPointer(
                start: xcb_record_enable_context_data(reply), count: Int(xcb_record_enable_context_data_length(reply))))
        switch category {
        case .clientStarted:
            return [.connected(clients.client(owning: id))]
        case .clientDied:
            clients.forget(id)
            asked[id] = nil
            return [.disconnected(id)]
        case .fromClient:
            return decoder.requests(in: bytes, areSwapped: reply.pointee.client_swapped != 0).compactMap {
                note($0, by: id)
            }
        case .fromServer:
            guard let devices = asked.removeValue(forKey: id), let answer = decoder.answer(in: bytes) else { return [] }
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
