/// Which client holds which grab, as far as the witness has seen. Grabs from before the witness started are unknown.
struct GrabLedger {
    private var keyboard: XClient?
    private var pointer: XClient?
    /// The clients that connected while the witness was on, so that all their grab requests have been seen.
    private var newcomers: Set<UInt32> = []
    private(set) var lastRefusal: Instant?

    var holderOfBoth: XClient? {
        guard let keyboard, let pointer, keyboard.isSameConnection(as: pointer) else { return nil }
        return keyboard
    }

    func holder(of device: Devices) -> XClient? {
        device.contains(.keyboard) ? keyboard : pointer
    }

    func devices(heldBy isMeant: (XClient) -> Bool) -> Devices {
        Devices([Devices.keyboard, .pointer].filter { holder(of: $0).map(isMeant) ?? false })
    }

    func hasSeenAll(of client: XClient) -> Bool {
        newcomers.contains(client.id)
    }

    mutating func record(_ report: GrabReport, at now: Instant) {
        switch report {
        case .connected(let client):
            newcomers.insert(client.id)
        case .granted(let devices, let client):
            if devices.contains(.keyboard) { keyboard = client }
            if devices.contains(.pointer) { pointer = client }
        case .refused(let devices, let client):
            release(devices, by: client.id)
            lastRefusal = now
        case .released(let devices, let id):
            release(devices, by: id)
        case .disconnected(let id):
            release(.both, by: id)
            newcomers.remove(id)
        }
    }

    /// Forgets the holder of each device that is not in `grabbed`. A grab also ends when its window is unmapped, and
    /// the witness sees no ungrab request for that.
    mutating func forgetAll(but grabbed: Devices) {
        if !grabbed.contains(.keyboard) { keyboard = nil }
        if !grabbed.contains(.pointer) { pointer = nil }
    }

    private mutating func release(_ devices: Devices, by id: UInt32) {
        if devices.contains(.keyboard), keyboard?.id == id { keyboard = nil }
        if devices.contains(.pointer), pointer?.id == id { pointer = nil }
    }
}
