import CX11
import Foundation
import Testing

/// Locking while another program holds a grab.
@Suite(.ownThreads) struct ObstacleTests {
    enum Obstacle {
        case none, gtkMenu, pointerMenu, heldButton, viewer
    }

    private static let lockers = ["i3lock -n", "i3lock", "xsecurelock", "touch ~/before; i3lock -n; touch ~/after"]

    @Test(arguments: lockers, [Obstacle.none, .gtkMenu, .pointerMenu, .heldButton, .viewer])
    func itLocksAndLeavesTheDeskAsItWas(locker: String, obstacle: Obstacle) throws {
        try lock(with: locker, over: obstacle, under: .openbox)
    }

    @Test(arguments: [Stage.Manager.i3, .xfwm4, .dwm, .bspwm], [Obstacle.heldButton, .viewer])
    func aGrabIsBrokenUnderOtherWindowManagers(manager: Stage.Manager, obstacle: Obstacle) throws {
        try lock(with: obstacle == .viewer ? "xsecurelock" : "i3lock -n", over: obstacle, under: manager)
    }

    @Test(
        arguments: [
            "exec rofi -dmenu </dev/null", "exec dmenu </dev/null", "exec scrot -s ~/picture.png",
            "exec unclutter-classic -grab -idle 1",
        ], ["i3lock -n", "xsecurelock"])
    func aGrabOnTheRootIsFreed(command: String, locker: String) throws {
        let desk = try Desk()
        let holder = try desk.stage.start("sh", "-c", command)
        try until("its grab: \(holder.errors)") { desk.x.isKeyboardGrabbed || desk.x.isPointerGrabbed }
        let pointer = desk.x.pointer
        try lockPryAndUnlock(desk, with: locker)
        try until("the pointer to be where it was") { desk.x.pointer == pointer }
        desk.expectNothingLeaked()
        #expect(desk.app.input == ["click", "key a"])
    }

    @Test func aPasswordPromptIsStillThereAfterTheLock() throws {
        let desk = try Desk()
        let prompt = try desk.stage.start("ssh-askpass")
        try until("its grab: \(prompt.errors)") { desk.x.isKeyboardGrabbed }
        try lockPryAndUnlock(desk, with: "i3lock -n")
        try desk.x.awaitManager()
        desk.x.tap("a")
        desk.x.tap("Return")
        #expect(try prompt.wait().output == "a\n")
    }

    @Test func aWindowThatI3IsDraggingGoesBack() throws {
        let desk = try Desk(.i3)
        try desk.stage.run("i3-msg", "floating enable")
        let place = desk.x.place(of: desk.app.window)
        desk.x.move(toX: place.left + 50, y: place.top - 5)
        desk.x.button(down: true)
        try until("the drag") {
            desk.x.move(by: 1)
            return desk.x.isKeyboardGrabbed && desk.x.place(of: desk.app.window) != place
        }
        try lockPryAndUnlock(desk, with: "i3lock -n")
        #expect(desk.x.place(of: desk.app.window) == place)
    }

    /// Opens xfwm4's window switcher under the pointer, with no window beneath it. Alt is left down.
    @discardableResult
    private func openSwitcher(on desk: Desk) throws -> [Window] {
        let x = desk.x
        let other = x.makeWindow()
        try until("a second window") { x.managedWindows.count == 2 }
        for window in [desk.app.window, other] { XMoveResizeWindow(x.display, window, 0, 30, 200, 100) }
        try x.awaitManager()
        x.move(toX: 400, y: 300)
        let shown = x.children(of: x.root).filter(x.isViewable)
        x.key("Alt_L", down: true)
        // An xfwm4 that has just started can miss the key, so it is repeated.
        var nextTap = Date.distantPast
        try until("the switcher") {
            if x.children(of: x.root).count(where: x.isViewable) > shown.count { return true }
            if Date() > nextTap {
                x.tap("Tab")
                nextTap = Date() + 5
            }
            return false
        }
        try x.awaitManager()
        return x.children(of: x.root).filter { x.isViewable($0) && !shown.contains($0) }
    }

    @Test(arguments: [true, false])
    func xfwm4sSwitcherAndTheGrabThatItLeavesAreFreed(isAltHeld: Bool) throws {
        let desk = try Desk(.xfwm4)
        try openSwitcher(on: desk)
        desk.x.key("Alt_L", down: isAltHeld)
        try desk.x.awaitManager()
        try #require(desk.x.isKeyboardGrabbed)
        try lockPryAndUnlock(desk, with: "i3lock -n")
        desk.expectNothingLeaked()
    }

    /// A slow xfwm4 reads all of xlull's events at once, and may believe that the pointer is still in the switcher. It
    /// then closes the switcher and keeps the keyboard. The locker is patient, so no second try comes to help.
    @Test func theGrabThatASlowXfwm4KeepsIsFreedWithinOneTry() throws {
        let desk = try Desk(.xfwm4)
        try desk.stage.build("locker", as: "xtrlock")
        let daemon = try desk.stage.daemon("--locker", "xtrlock -b -w")
        let switcher = try openSwitcher(on: desk)
        let manager = try #require(desk.stage.processes(named: "xfwm4").first)
        kill(manager, SIGSTOP)
        try until("xfwm4 to stop") { isStopped(manager) }
        try desk.stage.start("xlull", "--lock")
        keep(for: 4)
        for window in switcher {
            var event = XEvent()
            event.xcrossing.type = EnterNotify
            event.xcrossing.window = window
            XSendEvent(desk.x.display, window, 0, 0, &event)
        }
        desk.x.sync()
        kill(manager, SIGCONT)
        try daemon.awaitProof()
        #expect(daemon.count("lock-failed") == 0)
        desk.expectNothingLeaked()
    }

    @Test func aMoveByTheKeyboardUnderXfwm4IsEnded() throws {
        let desk = try Desk(.xfwm4)
        let moveByKeyboard = 10
        desk.x.tellManager("_NET_WM_MOVERESIZE", about: desk.app.window, (0, 0, moveByKeyboard, 0, 0))
        try until("the move") { desk.x.isKeyboardGrabbed && desk.x.isPointerGrabbed }
        try lockPryAndUnlock(desk, with: "i3lock -n")
        #expect(desk.app.input == ["click", "key a"])
    }

    @Test func noWindowIsLostThatDwmWasDragging() throws {
        let desk = try Desk(.dwm)
        let daemon = try desk.stage.daemon()
        desk.x.key("Alt_L", down: true)
        desk.x.button(down: true)
        try desk.x.awaitManager()
        desk.x.key("Alt_L", down: false)
        try desk.stage.start("xlull", "--lock")
        try until("the window to be unmapped") { !desk.x.isViewable(desk.app.window) }
        desk.x.button(down: false)
        try daemon.awaitProof()
        try desk.stage.unlock()
        try desk.awaitShown()
        #expect(desk.x.managedWindows == [desk.app.window])
    }

    @Test func xephyrsGrabIsBroken() throws {
        let desk = try Desk()
        let x = desk.x
        let xephyr = try desk.stage.start(
            "Xephyr", "-displayfd", "1", "-screen", "180x140+600+420", "-nolisten", "tcp")
        // An X server removes its socket only if it is asked to exit, and not if it is killed.
        defer {
            xephyr.signal(SIGTERM)
            _ = try? xephyr.wait()
        }
        try until("Xephyr: \(xephyr.errors)") { xephyr.output.hasSuffix("\n") && x.managedWindows.count == 2 }
        let window = try #require(x.managedWindows.first { $0 != desk.app.window })
        try until("Xephyr to have the focus") { x.focus == window }
        x.point(at: window)
        x.tap("Control_L", "Shift_L")
        try until("Xephyr's grabs") { x.isKeyboardGrabbed && x.isPointerGrabbed }
        try lockPryAndUnlock(desk, with: "xsecurelock")
        try desk.use()
        desk.expectNothingLeaked()
    }

    private func lock(with locker: String, over obstacle: Obstacle, under manager: Stage.Manager) throws {
        let desk = try Desk(manager, app: obstacle == .gtkMenu ? .gtk : .xterm)
        let holder = try raise(obstacle, on: desk)
        try lockPryAndUnlock(desk, with: locker)
        if let holder {
            try holder.type("b")
            #expect(!holder.got("z"))
            #expect(!holder.got("Escape"))
            desk.x.point(at: desk.app.window)
            if obstacle == .viewer { desk.x.tap("F12") }
            try until("the keyboard to be free") { !desk.x.isKeyboardGrabbed }
        }
        try desk.use()
        desk.expectNothingLeaked()
        #expect(!desk.app.input.contains("key \u{1b}"))
    }

    private func raise(_ obstacle: Obstacle, on desk: Desk) throws -> Holder? {
        switch obstacle {
        case .none:
            break
        case .gtkMenu:
            try desk.app.tell("menu")
            try until("the menu's grab") { desk.x.isKeyboardGrabbed }
        case .heldButton:
            desk.x.button(down: true)
            try until("the press") { desk.app.input.last == "click" }
        case .pointerMenu:
            return try Holder(.menu, on: desk.stage)
        case .viewer:
            return try Holder(.viewer, on: desk.stage)
        }
        return nil
    }

    private func lockPryAndUnlock(_ desk: Desk, with locker: String) throws {
        let x = desk.x
        let daemon = try desk.stage.daemon("--locker", locker)
        let windows = x.managedWindows
        try desk.lock(with: daemon)
        x.button(down: false)
        desk.pry(for: 0.3)
        #expect(x.isKeyboardGrabbed)
        #expect(x.isPointerGrabbed)
        #expect(daemon.count("unlocked") == 0)
        try desk.stage.signal(SIGTERM, toLockerOf: locker)
        #expect(try daemon.next("unlocked").confirmed == true)
        try desk.awaitShown()
        try until("\(windows) to be managed and shown, not \(x.managedWindows)") {
            x.managedWindows == windows && windows.allSatisfy(x.isViewable)
        }
    }
}
