import CX11
import IdleCore

/// What the X-Resource extension knows of other clients. Without it, these find nothing.
extension Connection {
    /// The process behind a window. The server takes it from the socket, so a client cannot give a false one.
    func pid(of window: WindowID) -> Int? {
        guard hasResources, isAnswering() else { return nil }
        var specification = XResClientIdSpec(client: XID(window), mask: UInt32(XRES_CLIENT_ID_PID_MASK.rawValue))
        var count = 0
        var values: UnsafeMutablePointer<XResClientIdValue>?
        guard XResQueryClientIds(display, 1, &specification, &count, &values) == Success else { return nil }
        defer { XResClientIdsDestroy(count, values) }
        let pid = count > 0 ? XResGetClientPid(values) : -1
        return pid > 0 ? Int(pid) : nil
    }

    /// A resource of each client that holds `XScreenSaverSuspend`, which shows nowhere else.
    func saverSuspenders() -> [WindowID] {
        guard hasResources, isAnswering() else { return [] }
        var specification = XResResourceIdSpec(resource: 0, type: atoms[.saverSuspend])
        var count = 0
        var values: UnsafeMutablePointer<XResResourceSizeValue>?
        guard XResQueryResourceBytes(display, 0, 1, &specification, &count, &values) == Success else { return [] }
        defer { XResResourceSizeValuesDestroy(count, values) }
        let found = UnsafeBufferPointer(start: values, count: count).filter { $0.size.spec.type == specification.type }
        // The server makes the resource on the client's behalf, and marks its id with this bit.
        return found.map { WindowID($0.size.spec.resource) & ~0x4000_0000 }
    }

    private var hasResources: Bool {
        var (event, error): (Int32, Int32) = (0, 0)
        // Only the first call asks the server.
        return !isStalled && !isLost && XResQueryExtension(display, &event, &error) != 0
    }
}
