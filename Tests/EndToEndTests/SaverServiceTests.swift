import Foundation
import Testing

/// The `org.freedesktop.ScreenSaver` service, apart from its inhibitors.
@Suite(.ownThreads) struct SaverServiceTests {
    private static let name = "org.freedesktop.ScreenSaver"
    private static let paths = ["/ScreenSaver", "/org/freedesktop/ScreenSaver"]

    private let stage: Stage

    init() throws {
        stage = try Stage()
        try stage.startBus("session")
    }

    private func command(_ call: String, at path: String = paths[0]) -> String {
        "busctl --user call \(Self.name) \(path) \(Self.name) \(call)"
    }

    @discardableResult
    private func call(_ call: String, at path: String = paths[0]) throws -> String {
        try stage.awaitSessionService(Self.name)
        return try stage.run("sh", "-c", command(call, at: path))
    }

    private func seconds(_ method: String, at path: String) throws -> Int {
        try #require(Int(call(method, at: path).dropFirst(2)))
    }

    @Test(arguments: paths, ["Lock", "SetActive b true"])
    func aCallLocksAndNoneUnlocks(path: String, lockCall: String) throws {
        let daemon = try stage.daemon()
        let monitor = try stage.start("dbus-monitor", "--session", "member=ActiveChanged,path=\(path)")
        try monitor.awaitOutput("NameLost")
        #expect(try call("GetActive", at: path) == "b false")
        #expect(try seconds("GetActiveTime", at: path) == 0)

        #expect(try call(lockCall, at: path) == (lockCall == "Lock" ? "" : "b true"))
        #expect(try call("GetActive", at: path) == "b true")
        try daemon.awaitProof()
        try monitor.awaitOutput("boolean true")

        #expect(try call("SetActive b false", at: path) == "b false")
        try call("SimulateUserActivity", at: path)
        try until("a second of the lock") { try seconds("GetActiveTime", at: path) >= 1 }
        let idle = try seconds("GetSessionIdleTime", at: path)
        #expect(try (1...(daemon.status.idleMs ?? 0) / 1000).contains(idle))
        #expect(try daemon.status.confirmed == true)
        #expect(!monitor.output.contains("boolean false"))

        try stage.unlock()
        try monitor.awaitOutput("boolean false")
        #expect(try call("GetActive", at: path) == "b false")
    }

    @Test func allOfItCanBeFoundByIntrospection() throws {
        _ = try stage.daemon()
        try stage.awaitSessionService(Self.name)
        let tree = try stage.run("busctl", "--user", "tree", "--list", Self.name).split(separator: "\n")
        let members = [
            "ActiveChanged", "GetActive", "GetActiveTime", "GetSessionIdleTime", "Inhibit", "Lock", "SetActive",
            "SimulateUserActivity", "UnInhibit",
        ]
        for path in Self.paths {
            #expect(tree.contains(path[...]))
            let listing = try stage.run("busctl", "--user", "introspect", Self.name, path, Self.name)
            #expect(listing.matches(of: /\n\.(\w+)/).map { String($0.1) }.sorted() == members)
        }
    }

    @Test func aCallerThatWantsNoReplyGetsItsLock() throws {
        let daemon = try stage.daemon()
        try stage.awaitSessionService(Self.name)
        try stage.run("dbus-send", "--type=method_call", "--dest=\(Self.name)", "/ScreenSaver", "\(Self.name).Lock")
        try daemon.awaitProof()
    }

    @Test(arguments: [false, true])
    func aLockThatFailsOrOnlyLeadsBackIsAnError(leadsBack: Bool) throws {
        // The command is in a script, because if the lock command named the service, xlull would leave the bus name to
        // an installed screensaver.
        let daemon = try stage.daemon("--", "sh", stage.write("lock", leadsBack ? command("Lock") : "exit 1"))
        try stage.awaitSessionService(Self.name)
        let caller = try stage.start("sh", "-c", command("Lock")).wait()
        #expect(try caller.errors.contains(daemon.failure()))
        #expect(try call("GetActive") == "b false")
    }

    @Test func heartbeatsHoldUpToTheCeiling() throws {
        try withTimeEnough(from: 2) { seconds in
            let start = Date()
            var beats = Rhythm()
            let daemon = try stage.daemon(
                "--timeout", "\(seconds)s", "--max-inhibit", "\(seconds + 2)s", "--grace", "1h")
            defer { _ = try? stage.xlull("--exit") }
            try until("the ceiling") {
                try beats.beat { try call("SimulateUserActivity") }
                usleep(100_000)
                return daemon.count("timeout") > 0
            }
            guard beats.longestGap < TimeInterval(seconds) else { return false }
            #expect(try daemon.next("inhibited").name == "busctl")
            #expect(try daemon.next("timeout").date >= start + TimeInterval(seconds + 2))
            try call("SimulateUserActivity")
            #expect(try daemon.status.state == "grace")
            return true
        }
    }

    @Test func theNameIsLeftToALockerThatNeedsIt() throws {
        var isTaken: Bool { get throws { try stage.start("busctl", "--user", "status", Self.name).wait().status == 0 } }
        let settings = try stage.write("xlull.conf", "locker = i3lock -n")
        _ = try Daemon(on: stage, ["--config", settings])
        try until("the name") { try isTaken }
        try stage.write("xlull.conf", "locker = light-locker-command --lock")
        try stage.run("xlull", "--reload")
        try until("its release") { try !isTaken }
    }

    @Test func keePassXCClosesItsDatabaseAtTheLock() throws {
        let vault = "\(stage.folder)/vault.kdbx"
        let key = try stage.write("key", "not a secret")
        try stage.run("keepassxc-cli", "db-create", "--set-key-file", key, "--decryption-time", "100", vault)
        try stage.startManager(.openbox)
        _ = try stage.daemon()
        try stage.awaitSessionService(Self.name)
        try stage.start("sh", "-c", "echo | exec keepassxc --pw-stdin --keyfile \(key) \(vault)")
        var titles: String { get throws { try stage.run("wmctrl", "-l") } }
        try until("the open database", limit: 60) { try titles.contains("kdbx - KeePassXC") }
        try stage.run("xlull", "--lock")
        try until("the database to close") { try titles.contains("[Locked]") }
    }
}
