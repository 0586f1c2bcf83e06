import CX11
import IdleCore

/// Decodes the wire format of the requests that take and release grabs, and of their replies.
struct GrabDecoder {
    enum Request {
        /// A request for a grab. The value is nil for a device that no locker needs.
        case grab(Devices?)
        case ungrab(Devices)
    }

    enum Answer {
        case granted, refused
    }

    /// The XInput2 ids of the master devices that are the core protocol's pointer and keyboard.
    private static let coreDevices: [UInt16: Devices] = [2: .pointer, 3: .keyboard]

    /// The major opcode of XInput2, or zero if the server lacks it. RECORD treats a range of zeros as empty.
    let inputOpcode: UInt8

    /// The RECORD ranges to use while a lock is pending.
    var ranges: [xcb_record_range_t] {
        var pointer = xcb_record_range_t()
        pointer.core_requests = Self.range(X_GrabPointer, X_UngrabPointer)
        pointer.core_replies = Self.range(X_GrabPointer, X_GrabPointer)
        var keyboard = xcb_record_range_t()
        keyboard.core_requests = Self.range(X_GrabKeyboard, X_UngrabKeyboard)
        keyboard.core_replies = Self.range(X_GrabKeyboard, X_GrabKeyboard)
        var device = xcb_record_range_t()
        device.ext_requests = inputRange(X_XIGrabDevice, X_XIUngrabDevice)
        device.ext_replies = inputRange(X_XIGrabDevice, X_XIGrabDevice)
        var clients = xcb_record_range_t()
        clients.client_started = 1
        clients.client_died = 1
        return [pointer, keyboard, device, clients]
    }

    /// The RECORD ranges that tell who is granted the keyboard. XInput2 has one request for both devices, and its reply
    /// does not name the device, so that request is recorded too.
    var keyboardRanges: [xcb_record_range_t] {
        var grants = xcb_record_range_t()
        grants.core_replies = Self.range(X_GrabKeyboard, X_GrabKeyboard)
        grants.ext_requests = inputRange(X_XIGrabDevice, X_XIGrabDevice)
        grants.ext_replies = inputRange(X_XIGrabDevice, X_XIGrabDevice)
        return [grants]
    }

    /// Returns the grab and ungrab requests in `bytes`. `areSwapped` is true if the client has the opposite byte order.
    func requests(in bytes: [UInt8], areSwapped: Bool) -> [Request] {
        var requests: [Request] = []
        var rest = bytes[...]
        while let words = Self.number(at: 2, in: rest, isSwapped: areSwapped), words > 0 {
            if let request = request(rest.prefix(4 * Int(words)), isSwapped: areSwapped) { requests.append(request) }
            rest = rest.dropFirst(4 * Int(words))
        }
        return requests
    }

    /// Decodes the reply to a grab request. Returns nil if the grab failed for a reason other than another
    /// client's grab.
    func answer(in bytes: [UInt8]) -> Answer? {
        guard bytes.count >= MemoryLayout<xXIGrabDeviceReply>.size else { return nil }
        // A core reply has its status in the second byte. An XInput2 reply has the request's minor opcode there.
        let statusOffset = Int32(bytes[1]) == X_XIGrabDevice ? MemoryLayout.offset(of: \xXIGrabDeviceReply.status) : 1
        switch Int32(bytes[statusOffset ?? 1]) {
        case GrabSuccess: return .granted
        case AlreadyGrabbed, GrabFrozen: return .refused
        default: return nil
        }
    }

    private func request(_ bytes: ArraySlice<UInt8>, isSwapped: Bool) -> Request? {
        func device(at offset: Int?) -> Devices? {
            offset.flatMap { Self.number(at: $0, in: bytes, isSwapped: isSwapped) }.flatMap { Self.coreDevices[$0] }
        }
        switch (Int32(bytes[bytes.startIndex]), Int32(bytes[bytes.startIndex + 1])) {
        case (X_GrabPointer, _): return .grab(.pointer)
        case (X_GrabKeyboard, _): return .grab(.keyboard)
        case (X_UngrabPointer, _): return .ungrab(.pointer)
        case (X_UngrabKeyboard, _): return .ungrab(.keyboard)
        case (Int32(inputOpcode), X_XIGrabDevice):
            return .grab(device(at: MemoryLayout.offset(of: \xXIGrabDeviceReq.deviceid)))
        case (Int32(inputOpcode), X_XIUngrabDevice):
            return device(at: MemoryLayout.offset(of: \xXIUngrabDeviceReq.deviceid)).map { .ungrab($0) }
        default: return nil
        }
    }

    private static func number(at offset: Int, in bytes: ArraySlice<UInt8>, isSwapped: Bool) -> UInt16? {
        guard bytes.count >= offset + 2 else { return nil }
        let number = bytes.withUnsafeBytes { $0.loadUnaligned(fromByteOffset: offset, as: UInt16.self) }
        return isSwapped ? number.byteSwapped : number
    }

    private static func range(_ first: Int32, _ last: Int32) -> xcb_record_range_8_t {
        xcb_record_range_8_t(first: UInt8(first), last: UInt8(last))
    }

    private func inputRange(_ first: Int32, _ last: Int32) -> xcb_record_ext_range_t {
        guard inputOpcode != 0 else { return xcb_record_ext_range_t() }
        return xcb_record_ext_range_t(
            major: xcb_record_range_8_t(first: inputOpcode, last: inputOpcode),
            minor: xcb_record_range_16_t(first: UInt16(first), last: UInt16(last)))
    }
}
