import CX11
import IdleCore

/// Listens for XInput2 raw events on the root window, which takes no input away from any application. It never reads
/// which key was pressed.
package final class RawInput {
    /// The kind of an input event, and whether it went to the focused window or to the window under the pointer.
    package struct Heard: Equatable {
        package let input: Input
        package let isKey: Bool
    }

    /// The most events that are read in one call, so that a flood of events cannot keep the loop from its other work.
    private static let batchLimit = 512

    private let connection: XConnection
    /// The major opcode of XInput2. Nil if the server has no raw events, in which case nothing is selected or heard.
    private let opcode: Int32?
    private var selection = InputSelection.nothing
    private var ignored: [Glob] = []
    private var devices = [XIAllDevices]

    init(_ connection: XConnection) {
        self.connection = connection
        opcode = connection.inputOpcode
    }

    package func select(_ selection: InputSelection) {
        self.selection = selection
        for device in devices { select(Self.mask(for: selection), from: device) }
    }

    /// Runs `body` with no raw events selected, so that the input that `body` fakes is not heard.
    func whileDeaf(_ body: () -> Void) {
        let before = selection
        select(.nothing)
        body()
        select(before)
    }

    /// Ignores the devices whose names match `patterns`. No events are selected on an ignored device, so it costs
    /// nothing, and it cannot start a rest during which the user's real input would go unheard.
    func ignore(devices patterns: [Glob]) {
        guard patterns != ignored, opcode != nil else { return }
        ignored = patterns
        findDevices()
    }

    private func findDevices() {
        whileDeaf {
            // XIAllDevices also covers floating and frozen devices, whose events the master devices do not report.
            select(ignored.isEmpty ? 0 : 1 << XI_HierarchyChanged, from: XIAllDevices)
            devices = [XIAllDevices]
            var count: Int32 = 0
            guard !ignored.isEmpty, connection.isAnswering(),
                let list = XIQueryDevice(connection.display, XIAllDevices, &count)
            else { return }
            defer { XIFreeDeviceInfo(list) }
            devices = UnsafeBufferPointer(start: list, count: Int(count)).compactMap { device in
                let name = String(cString: device.name)
                let isMaster = device.use == XIMasterPointer || device.use == XIMasterKeyboard
                return isMaster || ignored.contains { $0.matches(name) } ? nil : device.deviceid
            }
        }
    }

    /// Takes the queued events. Returns each kind of raw input once, and passes all other events to `other`. Returns
    /// nil if no event was queued. One call takes at most `batchLimit + extra` events, so some may be left.
    package func takeQueued(extra: Int = 0, other: (XEvent) -> Void = { _ in }) -> [Heard]? {
        var heard: [Heard]?
        for _ in 0..<Self.batchLimit + extra {
            guard let event = connection.nextEvent() else { break }
            heard = heard ?? []
            if let input = hear(event) {
                if heard?.contains(input) == false { heard?.append(input) }
            } else {
                other(event)
            }
        }
        return heard
    }

    /// Returns the input that the event reports, or nil if the event is not raw input.
    private func hear(_ event: XEvent) -> Heard? {
        guard event.type == GenericEvent, event.xcookie.extension == opcode else { return nil }
        switch event.xcookie.evtype {
        case XI_RawKeyPress: return Heard(input: .press, isKey: true)
        case XI_RawButtonPress, XI_RawTouchBegin: return Heard(input: .press, isKey: false)
        case XI_RawKeyRelease, XI_RawButtonRelease, XI_RawTouchEnd: return Heard(input: .release, isKey: false)
        case XI_RawMotion, XI_RawTouchUpdate: return Heard(input: .motion, isKey: false)
        case XI_HierarchyChanged: findDevices()
        default: break
        }
        return nil
    }

    /// True if the event queue holds raw input that has not been taken yet.
    var isWaiting: Bool {
        guard let opcode else { return false }
        var found = (opcode: opcode, isWaiting: false)
        var event = XEvent()
        withUnsafeMutableBytes(of: &found) { bytes in
            let argument = bytes.baseAddress?.assumingMemoryBound(to: CChar.self)
            // The predicate never accepts an event, so the queue stays as it is.
            _ = XCheckIfEvent(
                connection.display, &event,
                { _, event, argument in
                    let found = UnsafeMutableRawPointer(argument)?.assumingMemoryBound(
                        to: (opcode: Int32, isWaiting: Bool).self)
                    if let cookie = event?.pointee.xcookie, cookie.type == GenericEvent,
                        cookie.extension == found?.pointee.opcode,
                        cookie.evtype >= XI_RawKeyPress
                    {
                        found?.pointee.isWaiting = true
                    }
                    return 0
                }, argument)
        }
        return found.isWaiting
    }

    private static func mask(for selection: InputSelection) -> UInt32 {
        let presses = [
            XI_RawKeyPress, XI_RawKeyRelease, XI_RawButtonPress, XI_RawButtonRelease, XI_RawTouchBegin, XI_RawTouchEnd,
        ]
        let types: [Int32] =
            switch selection {
            case .nothing: []
            case .presses: presses
            case .everything: presses + [XI_RawMotion, XI_RawTouchUpdate]
            }
        return types.reduce(0) { $0 | 1 << $1 }
    }

    /// Selects events from one device. Each device gets its own request, because a device that has just been unplugged
    /// would make a shared request fail for the other devices too.
    private func select(_ types: UInt32, from device: Int32) {
        guard opcode != nil else { return }
        Self.withMask(types, device: device) { _ = XISelectEvents(connection.display, connection.root, $0, 1) }
    }

    static func withMask(_ types: UInt32, device: Int32, _ body: (UnsafeMutablePointer<XIEventMask>) -> Void) {
        var bits = types.littleEndian
        withUnsafeMutableBytes(of: &bits) { bytes in
            var mask = XIEventMask(
                deviceid: device, mask_len: 4, mask: bytes.baseAddress?.assumingMemoryBound(to: UInt8.self))
            body(&mask)
        }
    }
}
