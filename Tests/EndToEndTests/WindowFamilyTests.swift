import CX11
import Foundation
import Testing

/// Which windows xlull finds, and which windows it hides together with a cleared window.
@Suite(.ownThreads) struct WindowFamilyTests {
    @Test func anIdIsFollowedThoughItsLastWindowWentUnseen() throws {
        let stage = try Stage(.openbox)
        let daemon = try stage.daemon("--protect", "title=Record")
        func openWindow() throws -> (Eyes, Window) {
            let program = try Eyes(stage.display)
            let window = program.makeWindow(title: Array("Start".utf8))
            try until("the window") { program.managedWindows.contains(window) }
            return (program, window)
        }
        daemon.process.signal(SIGSTOP)
        let first = try openWindow().1
        try until("it to close") { try stage.x.managedWindows.isEmpty }
        daemon.process.signal(SIGCONT)
        _ = try daemon.status
        let (program, second) = try openWindow()
        try #require(first == second)
        _ = try daemon.status
        XStoreName(program.display, second, "Record")
        program.sync()
        try stage.run("xlull", "--clear")
        try until("the cover") { !program.shows(Eyes.red) }
    }

    @Test func aDialogStaysHiddenWhenItsParentCloses() throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        let parent = x.makeWindow()
        let dialog = x.makeWindow(title: Array("Lab".utf8), x: 300)
        XSetTransientForHint(x.display, dialog, parent)
        x.sync()
        let daemon = try stage.daemon("--protect", "title=Record")
        try stage.run("xlull", "--clear")
        XDestroyWindow(x.display, parent)
        x.sync()
        #expect(try daemon.next("closed").windows == [parent])
        keep(for: 0.3) { #expect(!x.shows(Eyes.red)) }
        x.point(at: dialog)
        x.click()
        try until("the dialog") { x.shows(Eyes.red) }
    }

    @Test func anotherWindowOfTheProgramKeepsItsMenu() throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        x.makeWindow()
        x.makeWindow(title: Array("Lunch".utf8), x: 300)
        try until("both") { x.managedWindows.count == 2 }
        let daemon = try stage.daemon("--protect", "title=Record")
        try stage.run("xlull", "--clear")
        let menu = x.makePopup(type: "_NET_WM_WINDOW_TYPE_MENU")
        _ = try daemon.status
        keep(for: 0.3)
        #expect(x.isViewable(menu))
        #expect(x.children(of: menu).isEmpty)
    }

    @Test func aBorderlessWindowLosesItsGrabAndComesBack() throws {
        let stage = try Stage(.openbox)
        let x = try stage.x
        let program = try Eyes(stage.display)
        program.makeWindow()
        let note = program.makePopup(type: nil)
        program.grabKeyboard(on: note)
        try until("the window") { x.managedWindows.count == 1 }
        _ = try stage.daemon("--protect", "records")
        try stage.run("xlull", "--clear")
        #expect(!x.shows(Eyes.red))
        #expect(!x.isKeyboardGrabbed)
        try stage.run("xlull", "--restore")
        #expect(x.color(at: x.place(of: note).target) == Eyes.red)
        program.sync()
    }

    @Test(arguments: [true, false])
    func aMinimisedWindowComesBackWhileItsPictureIsReplacedOrAfterwards(isAtOnce: Bool) throws {
        let desk = try Desk(.xfwm4, app: .gtk)
        let x = desk.x
        let frame = x.frame(of: desk.app.window)
        try desk.stage.run("xdotool", "windowminimize", "\(desk.app.window)")
        try desk.awaitHidden()
        _ = try desk.stage.daemon("--protect", "records")
        try desk.stage.run("xlull", "--clear")
        if !isAtOnce { try until("the frame to go again") { !x.isViewable(frame) } }
        try desk.stage.run("wmctrl", "-ia", "\(desk.app.window)")
        try until("the window") { x.isViewable(desk.app.window) }
        keep(for: 0.5) { #expect(x.isViewable(desk.app.window) && !x.shows(Eyes.red)) }
        try desk.stage.run("xlull", "--restore")
        try desk.awaitShown()
    }

    @Test func parcelliteDoesNotPutTheTextBack() throws {
        let stage = try Stage(.openbox)
        let app = try App(.gtk, on: stage)
        try stage.start("parcellite", "--no-icon")
        try app.tell("copy secret")
        let history = "\(stage.folder)/.local/share/parcellite/history"
        try until("parcellite to have it") {
            FileManager.default.contents(atPath: history)?.contains("secret".utf8) == true
        }
        _ = try stage.daemon("--protect", "records", "--clear-clipboard")
        try stage.run("xlull", "--clear")
        keep(for: 1.5) { #expect((try? stage.start("xclip", "-o", "-selection", "clipboard").wait().output) == "") }
        try app.tell("copy new")
        #expect(try stage.run("xclip", "-o", "-selection", "clipboard") == "new")
    }

    @Test func aTitleInCompoundTextAndTheRealPidAreMatched() throws {
        let stage = try Stage(.openbox)
        let window = try stage.x.makeWindow()
        try stage.run("xprop", "-id", "\(window)", "-f", "WM_NAME", "8t", "-set", "WM_NAME", "Пациент 患者")
        try stage.run("xprop", "-id", "\(window)", "-f", "_NET_WM_PID", "32c", "-set", "_NET_WM_PID", "2")
        try #require(stage.run("xprop", "-id", "\(window)", "WM_NAME").contains("COMPOUND_TEXT"))
        let rule = try stage.write("rule", "[protect]\ntitle = пациент 患者\npid = \(getpid())\n")
        let daemon = try stage.daemon("--config", rule)
        try stage.run("xlull", "--clear")
        #expect(try daemon.status.cleared == [window])
    }

    @Test(arguments: [Stage.Manager.openbox, .i3, .xfwm4])
    func neitherTheListNorAWideRuleTakesHelpersOrFrames(_ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let daemon = try stage.daemon("--protect", "title=*")
        let app = try App(.gtk, on: stage)
        #expect(try stage.listedWindows.map(\.id) == [app.window])
        try stage.run("xlull", "--clear")
        #expect(try daemon.status.cleared == [app.window])
    }
}
