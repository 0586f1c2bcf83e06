import Foundation
import Testing

/// The servers of remote desktops, which lack extensions, and machines with several displays or users.
@Suite(.ownThreads) struct RemoteTests {
    enum Server: CaseIterable {
        /// X2Go's server, which has the idle counter but no XInput 2.
        case nxagent
        /// TightVNC's server, which has no idle counter, no XInput 2 and no RECORD.
        case tightVNC
        /// Xvfb with no idle counter.
        case counterless
    }

    private let stage: Stage

    init() throws {
        stage = try Stage()
    }

    /// Waits for a proof and then for an answer. On a server that names no processes, the daemon finds the locker's
    /// process just after it has reported the proof, and before it answers a request.
    private func awaitFollowedLocker(of daemon: Daemon, proof: Int = 1) throws {
        try daemon.awaitProof(number: proof)
        #expect(try daemon.status.state == "locked")
    }

    /// Moves the stage onto a server, and returns the connection through which to send the user's keys and pointer.
    private func start(_ server: Server) throws -> Eyes {
        let viewer = try stage.x
        // The number is derived from the stage's first display, which is still in use, so no other test picks it.
        let display = ":\(700 + (Int(stage.display.dropFirst()) ?? 0))"
        let flags =
            switch server {
            case .nxagent: ["nxagent", display, "-geometry", "800x600+0+0"]
            case .counterless: ["Xvfb", display, "-extension", "MIT-SCREEN-SAVER", "-screen", "0", "800x600x24"]
            case .tightVNC:
                ["Xtightvnc", display, "-geometry", "800x600", "-depth", "24", "-fp", "/usr/share/fonts/X11/misc"]
                    + ["-localhost", "-rfbauth", try stage.write("password", UUID().uuidString, mode: 0o600)]
            }
        try stage.start(flags + ["-nolisten", "tcp"])
        try stage.move(to: display)
        try stage.build("locker", as: "xtrlock")
        return try server == .nxagent ? viewer : stage.x
    }

    @Test(arguments: Server.allCases, [true, false])
    func itLocksOnceTheOwnerHasStopped(server: Server, isTyping: Bool) throws {
        let owner = try start(server)
        _ = try App(.xterm, on: stage)
        owner.move(toX: 100, y: 100)
        try withTimeEnough(from: 2) { seconds in
            let daemon = try stage.daemon("--timeout", "\(seconds)s", "--locker", "xtrlock -b")
            var rhythm = Rhythm()
            keep(for: 2.5 * Double(seconds), every: 0.2) {
                rhythm.beat {
                    isTyping ? owner.tap("a") : owner.move(by: 1)
                }
            }
            guard rhythm.longestGap < Double(seconds) / 2 else {
                try stage.run("xlull", "--exit")
                try daemon.process.wait()
                return false
            }
            #expect(daemon.count("locking") == 0)
            try daemon.awaitProof()
            #expect(try stage.x.isKeyboardGrabbed)
            owner.tap("Return")
            try daemon.next("unlocked")
            return true
        }
    }

    @Test(arguments: Server.allCases)
    func aPolicysCoverPassesNoKeyAndThePasswordLiftsIt(server: Server) throws {
        let owner = try start(server)
        let app = try App(.xterm, on: stage)
        owner.move(toX: 50, y: 50)
        try app.use(with: owner)
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: "\(stage.folder)/bin/xtrlock -b"))
        try stage.run("xlull", "--clear")
        try until("the cover") { try !stage.x.shows(Eyes.red) }
        owner.tap("z")
        owner.click()
        try awaitFollowedLocker(of: daemon)
        owner.tap("Return")
        try daemon.next("restored")
        try until("the keyboard to be free") { try !stage.x.isKeyboardGrabbed }
        try app.use(with: owner)
        #expect(app.input == ["click", "key a", "click", "key a"])
    }

    @Test(arguments: Server.allCases)
    func aLockersCrashIsNoUnlock(server: Server) throws {
        _ = try start(server)
        let daemon = try stage.daemon("--locker", Kernel.tellsHowAnyProcessEnded ? "xtrlock -b; true" : "xtrlock -b")
        try stage.run("xlull", "--lock")
        try awaitFollowedLocker(of: daemon)
        try stage.signal(SIGKILL, toAll: "xtrlock")
        try daemon.awaitProof(number: 2)
        #expect(daemon.count("unlocked") == 0)
    }

    @Test(
        arguments: zip(
            Server.allCases, ["the idle counter, polled", "the pointer and the keyboard", "XInput 2.2 alone"]))
    func checkNamesTheSourceOfActivity(server: Server, source: String) throws {
        _ = try start(server)
        #expect(try stage.run("xlull", "--check").contains("# input: " + source))
    }

    @Test(arguments: [Server.nxagent, .tightVNC])
    func aLockerWithNoKnownNameLiftsASealAndAStrangersDoesNot(server: Server) throws {
        let owner = try start(server)
        _ = try App(.xterm, on: stage)
        try stage.build("locker", as: "mylock")
        let script =
            "if test -e \(stage.folder)/slow; then touch ~/waiting; exec sleep 999; fi; exec \(stage.folder)/bin/mylock -b"
        let daemon = try stage.daemon("--policy", stage.sealingPolicy(locker: script))
        try stage.write("slow", "")
        try stage.start("xlull", "--lock")
        try until("the lock command") { stage.has("waiting") }
        try stage.start("xtrlock", "-b")
        try daemon.awaitProof()
        owner.tap("Return")
        try daemon.next("unlocked")
        #expect(try daemon.status.sealed == ["records"])
        stage.remove("slow")
        try stage.start("xlull", "--lock")
        try awaitFollowedLocker(of: daemon, proof: 2)
        #expect(try daemon.status.sealed == ["records"])
        owner.tap("Return")
        try daemon.next("restored")
    }

    @Test func aPasswordThatIsQuickerThanTheProofLiftsASeal() throws {
        let owner = try start(.tightVNC)
        _ = try App(.xterm, on: stage)
        let daemon = try stage.daemon("--locker", "xtrlock -b", "--protect", "class=records", "--reveal", "unlock")
        try stage.start("xlull", "--lock")
        try daemon.next("locked")
        try until("the lock screen") { try stage.x.isKeyboardGrabbed }
        owner.tap("Return")
        try daemon.next("restored")
    }

    @Test func checkWarnsOfALockerThatCannotRun() throws {
        _ = try start(.tightVNC)
        #expect(try stage.xlull("--check", "--locker", "i3lock -n").errors.contains("i3lock cannot run"))
    }

    @Test func aFilmOnAnotherDisplayOfTheBusDoesNotHoldThisOne() throws {
        try stage.startBus("session")
        let daemon = try stage.daemon()
        try stage.awaitSessionService("org.freedesktop.ScreenSaver")
        for (name, display) in [("there", ":699"), ("here", stage.display)] {
            let player = ["/usr/bin/python3", "\(Stage.fixtures)/inhibit.py", "/ScreenSaver", name, "1"]
            try stage.start(["env", "DISPLAY=\(display)"] + player).awaitOutput("done")
        }
        try until("this display's inhibitor alone") { try daemon.status.inhibitors?.map(\.name) == ["here"] }
    }

    @Test func aHintThatDisplaysMayShareCoversNothing() throws {
        let logind = try Logind(on: stage)
        try stage.run("sh", "-c", Logind.setting("Display", to: "s ''"))
        _ = try App(.xterm, on: stage)
        let daemon = try stage.daemon("--protect", "class=records")
        try until("xlull's delay inhibitor") { try logind.isSleepDelayed }
        try logind.setLockedHint(true)
        keep(for: 1)
        #expect(daemon.events.map(\.event) == ["started"])
    }

    @Test func lockOnASharedBusLocksTheCallersDisplay() throws {
        try stage.startBus("session")
        let first = try stage.daemon()
        let name = "org.freedesktop.ScreenSaver"
        try stage.awaitSessionService(name)
        let other = try Stage()
        other.environment["DBUS_SESSION_BUS_ADDRESS"] = stage.environment["DBUS_SESSION_BUS_ADDRESS"]
        let second = try other.daemon()
        try other.run("busctl", "--user", "call", name, "/ScreenSaver", name, "Lock")
        try second.awaitProof()
        #expect(try other.x.isKeyboardGrabbed)
        #expect(first.count("locking") == 0)
    }

    @Test func onlyTheUsersAndRootsInhibitorsCount() throws {
        let logind = try Logind(on: stage)
        for (name, uid) in [("stranger", getuid() + 1001), ("root", 0), ("user", getuid())] {
            try logind.setCaller(uid: uid)
            try stage.start("systemd-inhibit", "--what=idle", "--who=\(name)", "sh", "-c", "echo held; sleep 999")
                .awaitOutput("held")
        }
        let daemon = try stage.daemon()
        try until("the inhibitors") { try daemon.status.inhibitors?.isEmpty == false }
        #expect(try daemon.status.inhibitors?.map(\.name).sorted() == ["root", "user"])
    }
}
