import Foundation

extension Stage {
    /// Starts a private bus at the address that the stage's environment already names. The bus cannot activate
    /// services.
    @discardableResult
    func startBus(_ name: String) throws -> Child {
        let settings = """
            <busconfig><listen>unix:path=\(folder)/\(name)</listen><policy context="default">
            <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>
            """
        let bus = try start(
            "dbus-daemon", "--nofork", "--print-address", "--config-file", write("\(name).conf", settings))
        try bus.awaitOutput("unix:")
        return bus
    }

    func awaitSessionService(_ name: String) throws {
        try until(name) { try start("busctl", "--user", "status", name).wait().status == 0 }
    }
}

/// python3-dbusmock's logind, on the stage's system bus.
final class Logind {
    private static let name = "org.freedesktop.login1"
    private static let sessions = "/org/freedesktop/login1/session"
    private static let session = sessions + "/c1"

    let process: Child
    private unowned let stage: Stage

    /// `limit` is the longest time, in seconds, for which the mock claims that an inhibitor can delay sleep.
    init(on stage: Stage, limit: Int = 60) throws {
        self.stage = stage
        if access("\(stage.folder)/system", F_OK) != 0 { try stage.startBus("system") }
        let template = ["--system", "-t", "\(Stage.fixtures)/logind.py", "-p", "{\"delay\": \(limit * 1_000_000)}"]
        process = try stage.start(["/usr/bin/python3", "-u", "-m", "dbusmock"] + template)
        try until("logind (python3-dbusmock): \(process.errors)") { (try? hint("LockedHint")) != nil }
    }

    /// Shell commands that make the same D-Bus calls as `systemctl suspend` and `loginctl`. Those two programs refuse
    /// to run where systemd is not pid 1.
    static let suspend = "\(manager) Suspend b false"
    static let lock = "\(manager) LockSession s c1"
    static let unlock = "\(manager) UnlockSession s c1"
    private static let manager = "busctl call \(name) /org/freedesktop/login1 \(name).Manager"

    /// A shell command that makes the session inactive, as a switch to a console does.
    static let switchAway = setting("Active", to: "b false")

    /// Returns a shell command that changes a session's property. `value` starts with its D-Bus type, as in `b false`.
    static func setting(_ property: String, to value: String, of id: String = "c1") -> String {
        "busctl call \(name) \(sessions)/\(id) org.freedesktop.DBus.Mock UpdateProperties 'sa{sv}' \(name).Session "
            + "1 \(property) \(value)"
    }

    func addSession(_ id: String, showing display: String) throws {
        try stage.run(
            "busctl", "call", Self.name, "/org/freedesktop/login1", "org.freedesktop.DBus.Mock", "AddSession", "ssusb",
            id, "seat0", "\(getuid())", "user", "true")
        try stage.run("sh", "-c", Self.setting("Display", to: "s \(display)", of: id))
    }

    /// Sets the user who will own the inhibitors that are taken from now on.
    func setCaller(uid: uid_t) throws {
        try stage.run(
            "busctl", "call", Self.name, "/org/freedesktop/login1", "org.freedesktop.DBus.Mock", "SetCaller", "u",
            "\(uid)")
    }

    var endedSessions: [String] {
        get throws {
            let paths = try stage.run("busctl", "tree", "--list", Self.name).split(separator: "\n").map(String.init)
            return try paths.filter { $0.hasPrefix(Self.sessions + "/") }.filter { path in
                try stage.run("busctl", "call", Self.name, path, "org.freedesktop.DBus.Mock", "GetCalls")
                    .contains("Terminate")
            }.map { String($0.dropFirst(Self.sessions.count + 1)) }
        }
    }

    var isSleepDelayed: Bool {
        get throws {
            try stage.run(
                "busctl", "call", Self.name, "/org/freedesktop/login1", Self.name + ".Manager", "ListInhibitors"
            ).contains("delay")
        }
    }

    func hint(_ name: String) throws -> Bool {
        try stage.run("busctl", "get-property", Self.name, Self.session, Self.name + ".Session", name) == "b true"
    }

    func setLockedHint(_ isSet: Bool) throws {
        try stage.run(
            "busctl", "call", Self.name, Self.session, Self.name + ".Session", "SetLockedHint", "b", "\(isSet)")
    }

    /// Announces sleep, and returns when xlull has let it go ahead.
    func fallAsleep() throws {
        try until("xlull's delay inhibitor") { try isSleepDelayed }
        try stage.run("sh", "-c", Self.suspend)
        try until("the release of the delay inhibitor") { try !isSleepDelayed }
    }

    func wake() throws {
        try stage.run("busctl", "call", Self.name, "/org/freedesktop/login1", "org.freedesktop.DBus.Mock", "Wake")
    }
}
