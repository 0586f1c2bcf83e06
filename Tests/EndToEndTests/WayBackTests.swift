import CX11
import Foundation
import Testing

/// The warning before a window is cleared, and the reveal methods.
@Suite(.ownThreads) struct WayBackTests {
    private static let loginGrey: UInt = 0xd9d9d9

    @Test(arguments: ["Return", "space", "KP_Enter"])
    func enterAndSpaceDoWhatAClickDoesAndDoNotReachTheApplication(key: String) throws {
        let desk = try Desk(app: .gtk)
        let daemon = try desk.stage.daemon("--protect", "records")
        try desk.stage.run("xlull", "--clear")
        desk.x.tap("z")
        #expect(try daemon.status.cleared == [desk.app.window])
        desk.x.tap(key)
        try daemon.next("restored")
        try desk.awaitShown()
        desk.x.tap("b")
        try until("the next key") { desk.app.input.last == "key b" }
        #expect(desk.app.input == ["click", "key a", "key b"])
    }

    /// With `isHeldUp`, the daemon is delayed, so that it still has the keyboard grabbed when the key is released.
    @Test(arguments: [false, true])
    func aKeyThatIsHeldAtTheClearGetsItsReleaseAndRevealsNothing(isHeldUp: Bool) throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        let listener = try stage.start("stdbuf", "-oL", "xev", "-name", "Record", "-event", "keyboard")
        try until("xev's focus") { x.windows(titled: "Record").contains(x.focus) }
        func count(_ event: String) -> Int { listener.output.components(separatedBy: "\(event) event").count - 1 }
        let daemon = try stage.daemon("--protect", "title=Record")
        try stage.run("xset", "r", "rate", "100", "25")
        x.key("Return", down: true)
        try until("the press") { count("KeyPress") > 0 }
        try stage.run("xlull", "--clear")
        if isHeldUp { daemon.process.signal(SIGSTOP) }
        keep(for: 0.5)
        x.key("Return", down: false)
        daemon.process.signal(SIGCONT)
        _ = try daemon.status
        try until("the release") { count("KeyRelease") == count("KeyPress") }
        #expect(try daemon.status.cleared?.count == 1)
    }

    @Test(arguments: [Stage.Manager.openbox, .i3])
    func theExampleLoginComesBeforeAFullscreenCoverAndOnlyTheRightPasswordReveals(_ manager: Stage.Manager) throws {
        let desk = try Desk(manager)
        let stage = desk.stage
        let x = desk.x
        try stage.run("wmctrl", "-ir", "\(desk.app.window)", "-b", "add,fullscreen")
        try until("fullscreen") { x.place(of: desk.app.window).height > 590 }
        let login = "\(Stage.prefix)/share/doc/xlull/examples/login.py \(try stage.serveRecords())/check"
        // The rule matches the login's own window too.
        let policy = try stage.write("policy", "timeout = 1h\n[protect all]\ntitle = *\nlogin = \(login)\n")
        // Python would run this file of the user's before the login's first line.
        let site = try stage.start("/usr/bin/python3", "-m", "site", "--user-site").wait().output.dropLast()
        try stage.write(site.dropFirst(stage.folder.count) + "/usercustomize.py", "import os\nos._exit(0)\n")
        try stage.run("/usr/bin/python3", "-c", "raise SystemExit(1)")
        let daemon = try stage.daemon("--policy", policy)
        try stage.run("xlull", "--clear")
        #expect(try stage.xlull("--restore").status == 4)
        for password in ["x", "b"] {
            x.point(at: desk.app.window)
            x.click()
            try until("the login's focus") { x.windows(titled: "Log in").contains(x.focus) }
            try until("the login to show") { x.shows(Self.loginGrey) }
            #expect(!x.shows(Eyes.red))
            for key in ["a", "Return", password, "Return"] + (password == "b" ? [] : ["Escape"]) { x.tap(key) }
            #expect(try daemon.next("login").succeeded == (password == "b"))
        }
        try desk.awaitShown()
        #expect(daemon.count("cleared") == 1)
        #expect(daemon.count("locking") == 0)
        #expect(try daemon.status.sealed == [])
    }

    @Test func aLoginThatHangsWithAGrabRunsOnceAndBlocksNoLock() throws {
        let desk = try Desk()
        let stage = desk.stage
        let login = "echo >>~/asked asked; trap 'exit 0' TERM; rofi -dmenu </dev/null & wait"
        let daemon = try stage.daemon("--protect", "records", "--login", login)
        try stage.run("xlull", "--clear")
        for _ in 0..<2 { desk.x.click() }
        try until("the login's grab") { desk.x.isKeyboardGrabbed }
        try desk.lock(with: daemon)
        #expect(stage.lines(of: "asked") == ["asked"])
        #expect(try daemon.next("login").succeeded == false)
        #expect(try daemon.status.cleared == [desk.app.window])
    }

    @Test(arguments: [App.Kind.xterm, .gtk])
    func theWarningIsOnTheWindowAndMotionOverItKeepsTheWindow(_ kind: App.Kind) throws {
        try withTimeEnough(from: 4) { seconds in
            let desk = try Desk(app: kind)
            let x = desk.x
            let daemon = try desk.stage.daemon(
                "--protect", "records", "--window-timeout", "\(seconds)s", "--warn", "\(seconds - 1)s")
            let warned = try daemon.next("window-warning")
            #expect(warned.windows == [desk.app.window])
            try until("the warning's text") { x.pixels(of: desk.app.window, stride: 1).contains(Eyes.ink) }
            let showsContents = x.shows(Eyes.red)
            let movedAt = Date()
            x.move(by: -5)
            guard try Date() < warned.date + TimeInterval(seconds - 2) else { return false }
            #expect(showsContents)
            try daemon.next("window-warning")
            #expect(try daemon.next("cleared").date >= movedAt + TimeInterval(seconds))
            try until("the warning to go") { x.windows(titled: "xlull window warning").isEmpty }
            return true
        }
    }
}
