import CLinux
import Glibc

/// Unix sockets. A name that starts with `@` is in the abstract namespace, where nothing outlives its owner.
extension Descriptor {
    private static let stream = Int32(SOCK_STREAM.rawValue) | O_CLOEXEC | O_NONBLOCK
    private static let datagram = Int32(SOCK_DGRAM.rawValue) | O_CLOEXEC | O_NONBLOCK

    package static func listening(on name: String) throws(SystemError) -> Descriptor {
        let socket = try Descriptor { Glibc.socket(AF_UNIX, stream, 0) }
        try check { withAddress(name) { bind(socket.number, $0, $1) } }
        try check { listen(socket.number, SOMAXCONN) }
        return socket
    }

    /// Connects without blocking. A listener whose queue is full counts as an error.
    package static func connected(to name: String, isDatagram: Bool = false) throws(SystemError) -> Descriptor {
        let socket = try Descriptor { Glibc.socket(AF_UNIX, isDatagram ? datagram : stream, 0) }
        try check { withAddress(name) { connect(socket.number, $0, $1) } }
        return socket
    }

    package static func socketPair() throws(SystemError) -> (ours: Descriptor, theirs: Descriptor) {
        var ends: [Int32] = [0, 0]
        try check { socketpair(AF_UNIX, stream, 0, &ends) }
        return (try Descriptor { ends[0] }, try Descriptor { ends[1] })
    }

    /// Returns the socket that the parent handed to this process at its start.
    package static func handed() throws(SystemError) -> Descriptor {
        try check { fcntl(Children.handedDescriptor, F_SETFD, FD_CLOEXEC) }
        return try Descriptor { Children.handedDescriptor }
    }

    /// Accepts a connection, or returns nil if none is pending.
    package func accept() throws(SystemError) -> Descriptor? {
        do {
            return try Descriptor { xlull_accept(number) }
        } catch {
            guard error.wouldBlock else { throw error }
            return nil
        }
    }

    /// The pid and uid of the process at the other end, as the kernel reports them.
    package var peer: (pid: Int, uid: Int)? {
        var pid = pid_t()
        var uid = uid_t()
        guard xlull_peer_credentials(number, &pid, &uid) == 0 else { return nil }
        return (Int(pid), Int(uid))
    }

    /// Like `write`, but raises no SIGPIPE if the peer has gone.
    @discardableResult
    package func send(_ bytes: [UInt8]) throws(SystemError) -> Int {
        try check { Glibc.send(number, bytes, bytes.count, Int32(MSG_NOSIGNAL)) }
    }

    /// Sends the peer a copy of a descriptor. `bytes` must not be empty.
    package func send(descriptor: Int32, with bytes: [UInt8]) throws(SystemError) {
        try check { xlull_send_descriptor(number, descriptor, bytes, bytes.count) }
    }

    /// Receives a descriptor and the bytes that came with it, or returns nil if no descriptor has been sent.
    package func receiveDescriptor() -> (descriptor: Descriptor, bytes: [UInt8])? {
        var bytes = [UInt8](repeating: 0, count: 64)
        var count = bytes.count
        let received = xlull_receive_descriptor(number, &bytes, &count)
        guard received >= 0, let descriptor = try? Descriptor({ received }) else { return nil }
        return (descriptor, Array(bytes[..<count]))
    }

    private static func withAddress(_ name: String, _ call: (UnsafePointer<sockaddr>, socklen_t) -> Int32) -> Int32 {
        var address = sockaddr_un()
        address.sun_family = sa_family_t(AF_UNIX)
        var bytes = Array(name.utf8.prefix(MemoryLayout.size(ofValue: address.sun_path) - 1))
        if bytes.first == UInt8(ascii: "@") { bytes[0] = 0 }
        withUnsafeMutableBytes(of: &address.sun_path) { $0.copyBytes(from: bytes) }
        let size = socklen_t(MemoryLayout<sa_family_t>.size + bytes.count)
        return withUnsafePointer(to: &address) {
            $0.withMemoryRebound(to: sockaddr.self, capacity: 1) { call($0, size) }
        }
    }
}

/// Ends a connection that a library owns, so that whatever waits on it fails at once.
package func shutDownSocket(_ number: Int32) {
    shutdown(number, Int32(SHUT_RDWR))
}
