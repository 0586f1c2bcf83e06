import Linux

/// A connection to the X server that does nothing, and so ends only with the display. The daemon's own can be killed.
struct Lifeline {
    private typealias Connect = @convention(c) (UnsafePointer<CChar>?, UnsafeMutablePointer<Int32>?) -> OpaquePointer
    private typealias Query = @convention(c) (OpaquePointer) -> Int32

    /// A server that is ending closes its clients' connections one after another.
    private static let closingTime: Duration = .milliseconds(100)

    private let socket: Int32

    /// Nil if the display cannot be opened.
    init?() {
        guard let xcb = try? Library("libxcb.so.1"), let connect: Connect = try? xcb.function("xcb_connect"),
            let descriptor: Query = try? xcb.function("xcb_get_file_descriptor")
        else { return nil }
        socket = descriptor(connect(nil, nil))
        guard socket >= 0 else { return nil }
    }

    func hasEnded(waiting: Bool) -> Bool {
        awaitHangUp(socket, within: waiting ? Self.closingTime : .zero)
    }
}
