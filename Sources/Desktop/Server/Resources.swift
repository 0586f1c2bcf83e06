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

    /// The first resource id of each client that holds `XScreenSaverSuspend`, which shows nowhere else.
    func saverSuspenders() -> [WindowID] {
        var count: Int32 = 0
        var clients: UnsafeMutablePointer<XResClient>?
        guard hasResources, isAnswering(), XResQueryClients(display, &count, &clients) != 0 else { return [] }
        defer { XFree(clients) }
        return UnsafeBufferPointer(start: clients, count: Int(count)).compactMap { client in
            var kinds: Int32 = 0
            var list: UnsafeMutablePointer<XResType>?
            guard XResQueryClientResources(display, client.resource_base, &kinds, &list) != 0 else { return nil }
            defer { XFree(list) }
            let held = UnsafeBufferPointer(start: list, count: Int(kinds)).map { $0.resource_type }
            return held.contains(atoms[.saverSuspend]) ? WindowID(client.resource_base) : nil
        }
    }

    private var hasResources: Bool {
        var (event, error): (Int32, Int32) = (0, 0)
        // Only the first call asks the server.
        return !isStalled && !isLost && XResQueryExtension(display, &event, &error) != 0
    }
}
