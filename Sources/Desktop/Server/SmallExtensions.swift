import CX11
import IdleCore

/// The five requests that xlull makes of XTEST and X-Resource. Their libraries would wait for answers without limit,
/// one at a time, and would cost a twentieth of the daemon's memory. Where an extension is missing, nothing happens.
extension Connection {
    /// From now on another client's `XGrabServer` holds nothing up.
    package func ignoreServerGrabs() {
        // GrabControl
        _ = send(testOpcode, 3, bytes: [1, 0, 0, 0], hasReply: false)
    }

    func fakeTap(ofKey key: UInt8) {
        for type in [KeyPress, KeyRelease] {
            // FakeInput
            _ = send(testOpcode, 2, bytes: [UInt8(type), key] + [UInt8](repeating: 0, count: 30), hasReply: false)
        }
    }

    /// The process that opened a window's connection. The server takes it from the socket, so it cannot be faked.
    func pid(of window: WindowID) -> Int? {
        // QueryClientIds, for one client's LocalClientPID. The answer is the client, the mask, a length and the pid.
        let answer = words(answering: askResources(4, [1, window, 2]))
        return answer.count >= 4 && answer[3] > 0 ? Int(answer[3]) : nil
    }

    /// The first resource id of each client that holds `XScreenSaverSuspend`, which shows nowhere else.
    func saverSuspenders() -> [WindowID] {
        func firstOfPairs(_ words: [UInt32]) -> [UInt32] { words.indices.filter { $0 % 2 == 0 }.map { words[$0] } }
        // QueryClients gives each one's base and mask, and QueryClientResources each type's name and count.
        let clients = firstOfPairs(words(answering: askResources(1, [])))
        let types = clients.map { askResources(2, [$0]) }.map { firstOfPairs(words(answering: $0)) }
        return clients.indices.filter { types[$0].contains(UInt32(atoms[.saverSuspend])) }.map { clients[$0] }
    }

    private func askResources(_ request: UInt8, _ arguments: [UInt32]) -> UInt32? {
        send(resourceOpcode, request, bytes: arguments.withUnsafeBytes { Array($0) }, hasReply: true)
    }

    /// What follows the 32 bytes that every reply starts with.
    private func words(answering sequence: UInt32?) -> [UInt32] {
        guard let sequence else { return [] }
        let words = answer(sequence) { reply in
            let count = Int(reply.load(as: xcb_generic_reply_t.self).length)
            return (0..<count).map { reply.load(fromByteOffset: 32 + 4 * $0, as: UInt32.self) }
        }
        return words ?? []
    }

    private func send(_ opcode: Int32?, _ request: UInt8, bytes: [UInt8], hasReply: Bool) -> UInt32? {
        guard let opcode, !isStalled else { return nil }
        // XCB fills in the opcode and the length, and wants two spare parts before the request's own.
        var message = [0, request, 0, 0] + bytes
        var form = xcb_protocol_request_t(count: 1, ext: nil, opcode: UInt8(opcode), isvoid: hasReply ? 0 : 1)
        return message.withUnsafeMutableBytes { message in
            var parts = [iovec(), iovec(), iovec(iov_base: message.baseAddress, iov_len: message.count)]
            let flags = hasReply ? Int32(XCB_REQUEST_CHECKED.rawValue) : 0
            return parts.withUnsafeMutableBufferPointer {
                xcb_send_request(xcb, flags, $0.baseAddress?.advanced(by: 2), &form)
            }
        }
    }
}
