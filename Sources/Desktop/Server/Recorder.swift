import CX11

/// A connection on which the RECORD extension reports other clients' requests to the server. The connection can be used
/// for nothing else.
///
/// It is opened at startup, because opening a connection blocks without limit while the server is stopped or grabbed.
final class Recorder {
    /// A chunk of the recorded data of one client.
    struct Piece {
        let category: Category
        let client: UInt32
        let bytes: [UInt8]
        /// True if the client has the opposite byte order.
        let isSwapped: Bool
    }

    enum Category: UInt8 {
        case fromServer, fromClient, clientStarted, clientDied, startOfData, endOfData
    }

    private struct Recording {
        let context: xcb_record_context_t
        let sequence: UInt32
    }

    /// The most replies that are read in one call. An i3lock whose grab is refused retries ten thousand times, and the
    /// loop must still have time for its other work.
    private static let batchLimit = 2048

    private let control: XConnection
    private let data: OpaquePointer
    /// The recordings that have not ended yet, oldest first. All but the last have been told to stop.
    private var recordings: [Recording] = []
    private var wanted: xcb_record_context_t?

    /// Returns nil if the server lacks the RECORD extension.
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

    /// Starts to record `ranges` for every client except `client`, without waiting for the server.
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

    /// Passes the data that has arrived since the last call to `use`. Returns true if anything was read, in which case
    /// more data may be waiting.
    func take(_ use: (Piece) -> Void) -> Bool {
        // Events have to be drained even here, because the server sends MappingNotify to every client.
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
            // The request to stop, which goes over the control connection, has overtaken the request to start, so it
            // has to be sent again.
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
