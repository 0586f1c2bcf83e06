import CX11
import IdleCore

/// XTEST and X-Resource. Where one is missing, its requests do nothing: XCB would close the connection over them.
extension XConnection {
    /// From now on another client's `XGrabServer` holds nothing up.
    package func ignoreServerGrabs() {
        if hasXTest { xcb_test_grab_control(xcb, 1) }
    }

    /// The process that opened a resource's connection. The server takes it from the socket, so it cannot be faked.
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

    /// The first resource id of each of the others.
    func clients() -> [WindowID] {
        guard hasXResource, !isStalled else { return [] }
        let clients = reply(to: xcb_res_query_clients(xcb).sequence) { raw in
            let count = Int(xcb_res_query_clients_clients_length(raw.typed()))
            return UnsafeBufferPointer(start: xcb_res_query_clients_clients(raw.typed()), count: count)
                .map { $0.resource_base }
        }
        return (clients ?? []).filter { !isOurs($0) }
    }

    /// The clients that hold `XScreenSaverSuspend`, which shows nowhere else.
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
