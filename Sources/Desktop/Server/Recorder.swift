import CX11

/// A connection on which the RECORD extension tells what other clients ask of the server. It can do nothing else.
///
/// It is opened at the start, because opening one waits without limit for a server that is stopped or grabbed.
final class Recorder {
    /// Some of what one client has done.
    struct Piece {
        let category: Category
        let client: UInt32
        let bytes: [UInt8]
        /// The client has the other byte order.
        let isSwapped: Bool
    }

    enum Category: UInt8 {
        case fromServer, fromClient, clientStarted, clientDied, startOfData, endOfData
    }

    private struct Recording {
        let context: xcb_record_context_t
        let sequence: UInt32
    }

    /// A blocked i3lock asks ten thousand times, and must leave the loop room for its other work.
    private static let batchLimit = 2048

    private let control: XConnection
    private let data: OpaquePointer
    /// All but the last have been told to stop.
    private var recordings: [Recording] = []
    private var wanted: xcb_record_context_t?

    /// Nil if the server lacks the extension.
    init?(_ control: XConnection) {
        guard shim_has_record(control.xcb) != 0, let data = xcb_connect(XDisplayString(control.display), nil) else {
            return nil
        }
        guard shim_has_record(data) != 0 else {
            xcb_disconnect(data)
            return nil
        }
        if shim_has_xtest(data) != 0 { xcb_test_grab_control(data, 1) }
        self.control = control
        self.data = data
    }

    deinit {
        xcb_disconnect(data)
    }

    var descriptor: Int32 { xcb_get_file_descriptor(data) }
    var isLost: Bool { xcb_connection_has_error(data) != 0 }

    /// Nothing is waited for.
    func start(_ ranges: [xcb_record_range_t], except client: UInt32? = nil) {
        var everyClient = xcb_record_client_spec_t(XCB_RECORD_CS_ALL_CLIENTS.rawValue)
        let context = xcb_generate_id(data)
        xcb_record_create_context(data, context, 0, 1, UInt32(ranges.count), &everyClient, ranges)
        if var client { xcb_record_unregister_clients(data, context, 1, &client) }
        recordings.append(Recording(context: context, sequence: xcb_record_enable_context(data, context).sequence))
        wanted = context
        xcb_flush(data)
    }

    func leaveOut(_ client: UInt32) {
        var client = client
        if let wanted { xcb_record_unregister_clients(control.xcb, wanted, 1, &client) }
        xcb_flush(control.xcb)
    }

    func stop() {
        if let wanted { discard(wanted) }
        wanted = nil
    }

    /// Hands over what has come since the last call. Returns whether anything was read, after which more may wait.
    func take(_ use: (Piece) -> Void) -> Bool {
        // Every client is sent MappingNotify.
        while let event = xcb_poll_for_event(data) { free(event) }
        for count in 0..<Self.batchLimit {
            var reply: UnsafeMutableRawPointer?
            guard let recording = recordings.first, xcb_poll_for_reply(data, recording.sequence, &reply, nil) != 0
            else { return count > 0 }
            defer { free(reply) }
            if let piece = read(reply?.typed(), of: recording) { use(piece) }
        }
        return true
    }

    private func discard(_ context: xcb_record_context_t) {
        xcb_record_free_context(control.xcb, context)
        xcb_flush(control.xcb)
    }

    private func read(_ reply: UnsafePointer<xcb_record_enable_context_reply_t>?, of recording: Recording) -> Piece? {
        guard let reply, let category = Category(rawValue: reply.pointee.category), category != .endOfData else {
            recordings.removeFirst()
            return nil
        }
        guard recording.context == wanted else {
            // The order to stop, on the other connection, has overtaken the one to start.
            if category == .startOfData { discard(recording.context) }
            return nil
        }
        guard !control.isOurs(reply.pointee.xid_base) else { return nil }
        let bytes = UnsafeBufferPointer(
            start: xcb_record_enable_context_data(reply), count: Int(xcb_record_enable_context_data_length(reply)))
        return Piece(
            category: category, client: reply.pointee.xid_base, bytes: Array(bytes),
            isSwapped: reply.pointee.client_swapped != 0)
    }
}
