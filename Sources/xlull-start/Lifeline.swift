import Linux

/// An idle connection to the X server, which closes only when the display ends. The daemon's connection cannot show
/// that, because another client can kill it.
struct Lifeline {
    private typealias Connect = @convention(c) (UnsafePointer<CChar>?, UnsafeMutablePointer<Int32>?) -> OpaquePointer
    private typealias Query = @convention(c) (OpaquePointer) -> Int32

    /// How long to wait for the hang-up, because a server that is exiting closes its clients' connections one by one.
    private static let closingTime: Duration = .milliseconds(100)

    /// The XCB connection, which stays open until the process exits.
    private let connection: OpaquePointer
    private let socket: Int32

    /// Fails if the display cannot be opened.
    init?() {
        guard let xcb = try? Library("libxcb.so.1"), let connect: Connect = try? xcb.function("xcb_connect"),
            let descriptor: Query = try? xcb.function("xcb_get_file_descriptor")
        else { return nil }
        connection = connect(nil, nil)
        socket = descriptor(connection)
        guard socket >= 0 else { return nil }
    }

    func hasEnded(waiting: Bool) -> Bool {
        awaitHangUp(socket, within: waiting ? Self.closingTime : .zero)
    }
}
