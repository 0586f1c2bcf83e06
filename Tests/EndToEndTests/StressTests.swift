import CX11
import Foundation
import Testing

/// Storms of events, crowds of windows, and the death of everything that the daemon talks to.
@Suite(.ownThreads) struct StressTests {
    private static let states = [
        "active": ["--timeout", "1h"], "warning": ["--timeout", "1h", "--warn", "1h"],
        "grace": ["--timeout", "100ms", "--grace", "1h"], "locked": ["--timeout", "100ms"],
        "locking": ["--timeout", "100ms", "--locker", "true", "--require-lock"],
    ]

    private func daemon(in state: String, on stage: Stage) throws -> Daemon {
        try stage.x.makeWindow()
        let daemon = try Daemon(
            on: stage, ["--protect", "records", "--locker", "i3lock -n"] + Self.states[state, default: []])
        try until(state) { try daemon.status.state == state }
        // That status may have been sent before the windows were covered. The answer to a second request comes after.
        try stage.run("xlull", "--status")
        return daemon
    }

    @Test(arguments: states.keys.sorted())
    func whenTheServerGoesTheDaemonExitsQuietly(state: String) throws {
        let stage = try Stage()
        let daemon = try daemon(in: state, on: stage)
        let before = daemon.process.errors
        try stage.stopServer()
        #expect(try daemon.process.wait().status == 0)
        #expect(try daemon.next("stopped").reason == "display-closed")
        try until("the painter's end") { stage.processes(named: "xlull-painter").isEmpty }
        #expect(!daemon.process.errors.dropFirst(before.count).contains("xlull"))
    }

    @Test(arguments: states.keys.sorted())
    func aStoppedServerStopsNeitherRequestsNorSIGTERM(state: String) throws {
        let stage = try Stage()
        let daemon = try daemon(in: state, on: stage)
        try stage.server?.stop()
        defer { stage.server?.signal(SIGCONT) }
        let clear = try stage.xlull("--clear")
        #expect(clear.status == 1)
        #expect(clear.errors.contains("does not answer"))
        #expect(try daemon.status.enabled == true)
        daemon.process.signal(SIGTERM)
        #expect(try daemon.process.wait().status == 0)
    }

    @Test(arguments: states.keys.sorted())
    func logindAndTheBusesCanStopAndDie(state: String) throws {
        let stage = try Stage()
        let buses = try ["system", "session"].map(stage.startBus)
        let logind = try Logind(on: stage)
        let daemon = try daemon(in: state, on: stage)
        for (victims, signal) in [
            ([logind.process], SIGSTOP), (buses, SIGSTOP), ([logind.process], SIGKILL), (buses, SIGKILL),
        ] {
            for victim in victims {
                if signal == SIGSTOP {
                    try victim.stop()
                } else {
                    victim.signal(signal)
                    try victim.wait()
                }
            }
            #expect(try daemon.status.pid == Int(daemon.process.pid))
            if signal == SIGSTOP, state != "locking" { try stage.run("xlull", "--lock") }
        }
        try daemon.process.awaitOutput("the system bus has gone")
        #expect(try stage.xlull("--exit").status == 0)
        #expect(try daemon.process.wait().status == 0)
    }

    @Test(arguments: [Stage.Manager.none, .openbox])
    func aStormOfWindowsDuringClears(_ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let x = try stage.x
        let daemon = try stage.daemon("--protect", "records")
        let switcher = try stage.start(
            "sh", "-c", "for i in $(seq 15); do xlull --restore && xlull --clear || exit; done")
        var open: [Window] = []
        for round in 0..<400 {
            open.append(x.makeWindow(x: Int32(round)))
            if open.count > 10 { XDestroyWindow(x.display, open.remove(at: round % 10)) }
        }
        x.sync()
        #expect(try switcher.wait().status == 0)
        // A window counts as open only once the manager has shown it, and the manager lags far behind the storm.
        try until("the window manager, which has not shown \(open.filter { !x.isViewable($0) })", limit: 120) {
            open.allSatisfy(x.isViewable)
        }
        var cleared: [Window]?
        try until("exactly \(open.sorted()) to be cleared, not \(cleared ?? [])") {
            cleared = try daemon.status.cleared
            return cleared == open.sorted()
        }
        try until("no contents to show") { !x.shows(Eyes.red) }
        try stage.run("xlull", "--restore")
        try until("no cover to be left") { !x.shows(Eyes.cover) }
        for window in open {
            #expect(x.children(of: window).isEmpty)
            #expect(x.title(of: window) == "Record")
        }
    }

    @Test func fiveHundredWatchersOfWhichMostNeverRead() throws {
        let stage = try Stage()
        let daemon = try stage.daemon()
        let crowd = """
            import socket,sys,time
            all=[socket.socket(socket.AF_UNIX) for _ in range(499)]
            for s in all: s.connect('\\0xlull/'+sys.argv[1]); s.send(b'watch\\tjson\\n')
            for s in all: s.recv(1,socket.MSG_PEEK)
            print('up',flush=True); time.sleep(999)
            """
        try stage.start("/usr/bin/python3", "-c", crowd, stage.display).awaitOutput("up")
        let reader = try stage.start("xlull", "--watch")
        try reader.awaitOutput("status")
        let descriptors = {
            try FileManager.default.contentsOfDirectory(atPath: "/proc/\(daemon.process.pid)/fd").count
        }
        #expect(try descriptors() > 500)
        var toggles = 0
        while try descriptors() >= 50 {
            try #require(toggles < 2000, "the stalled ones have not been dropped")
            try stage.run("sh", "-c", "for i in $(seq 20); do xlull --toggle; done")
            toggles += 20
        }
        try until("the reader to have every event") { reader.output.count { $0 == "\n" } == toggles + 1 }
    }
}
