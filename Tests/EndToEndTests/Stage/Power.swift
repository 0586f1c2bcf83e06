/// python3-dbusmock's UPower, on the stage's system bus.
final class Power {
    private static let address = ["org.freedesktop.UPower", "/org/freedesktop/UPower"]

    let process: Child
    private unowned let stage: Stage

    init(on stage: Stage) throws {
        self.stage = stage
        process = try stage.start("/usr/bin/python3", "-m", "dbusmock", "--system", "--template", "upower")
        try until("UPower (python3-dbusmock): \(process.errors)") { (try? set(isOnBattery: false)) != nil }
    }

    func set(isOnBattery: Bool) throws {
        let update = [
            "org.freedesktop.DBus.Mock", "UpdateProperties", "sa{sv}", Self.address[0], "1", "OnBattery", "b",
        ]
        let call = try stage.start(["busctl", "call"] + Self.address + update + ["\(isOnBattery)"]).wait()
        guard call.status == 0 else { throw Trouble(description: call.errors) }
    }
}
