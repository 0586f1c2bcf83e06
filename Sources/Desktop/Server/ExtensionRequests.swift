import CX11
import IdleCore

/// The requests of XTEST and X-Resource. If the server lacks an extension, these methods do nothing, because XCB would
/// close the connection on a request to a missing extension.
extension XConnection {
    /// Makes the server keep serving this connection during another client's `XGrabServer`.
    package func ignoreServerGrabs() {
        if hasXTest { xcb_test_grab_control(xcb, 1) }
    }

    /// Returns the pid of the process that opened the connection that owns `resource`. The server takes the pid from
    /// the socket, so a client cannot fake it.
    func pid(of resource: WindowID) -> Int? {
        guard hasXResource, !isStalled else { return nil }
        var wanted = xcb_res_client_id_spec_t(client: resource, mask: XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID.rawValue)
        let pid = reply(to: xcb_res_query_client_ids(xcb, 1, &wanted).sequence) { raw -> UInt32 in
            let ids = xcb_res_query_client_ids_ids_iterator(raw.typed())
            guard ids.rem > 0, xcb_res_client_id_value_value_length(ids.data) > 0 else { return 0 }
            return xcb_res_client_id_value_value(ids.data).pointee
        }
        return pid.flatMap { $0 > 0 ? Int($0) : nil }
    }

    /// Returns the base resource id of every other client.
    func clients() -> [WindowID] {
        guard hasXResource, !isStalled else { return [] }
        let clients = reply(to: xcb_res_query_clients(xcb).sequence) { raw in
            let count = Int(xcb_res_query_clients_clients_length(raw.typed()))
            return UnsafeBufferPointer(start: xcb_res_query_clients_clients(raw.typed()), count: count)
                .map { $0.resource_base }
        }
        return (clients ?? []).filter { !isOurs($0) }
    }

    /// Returns the clients that hold `XScreenSaverSuspend`. Only a client's list of resources reveals that.
    func saverSuspenders() -> [WindowID] {
        let cookies = clients().map { (client: $0, resources: xcb_res_query_client_resources(xcb, $0)) }
        return cookies.filter { listsSaverSuspend($0.resources) }.map { $0.client }
    }

    private func listsSaverSuspend(_ cookie: xcb_res_query_client_resources_cookie_t) -> Bool {
        let isListed = reply(to: cookie.sequence) { raw in
            let count = Int(xcb_res_query_client_resources_types_length(raw.typed()))
            return UnsafeBufferPointer(start: xcb_res_query_client_resources_types(raw.typed()), count: count)
                .contains { Atom($0.resource_type) == atoms[.saverSuspend] }
        }
        return isListed ?? false
    }
}
