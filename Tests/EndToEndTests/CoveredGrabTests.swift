import CX11
import Foundation
import Testing

/// Covers on the windows of programs that hold a keyboard grab.
@Suite(.ownThreads) struct CoveredGrabTests {
    @Test(arguments: [Stage.Manager.openbox, .i3, .xfwm4, .dwm, .bspwm], [Holder.Kind.viewer, .greedy])
    func noKeyPassesTheCover(manager: Stage.Manager, kind: Holder.Kind) throws {
        let desk = try Desk(manager)
        let x = desk.x
        let holder = try Holder(kind, on: desk.stage)
        let window = try #require(x.windows(titled: "Holder").first)
        let daemon = try desk.stage.daemon("--protect", "title=Holder")
        try desk.stage.run("xlull", "--clear")
        try awaitLastGrab(of: holder)
        keep(for: 0.5) { x.tap("z") }
        x.tap("space")
        try daemon.next("restored")
        try until("the title") { x.title(of: window) == "Holder" }
        try holder.type("b")
        #expect(holder.keys == ["key a", "key b"])
    }

    /// Under dwm, xlull frees an unfocused window's grab only if its program was the last to be granted the keyboard.
    @Test func anotherProgramsPointerGrabDoesNotHideWhoHasTheKeyboard() throws {
        let stage = try Stage(.dwm)
        let x = try stage.x
        _ = try stage.daemon("--protect", "title=Holder")
        let holder = try Holder(.viewer, on: stage)
        let other = x.makeWindow()
        try until("the other window to have the focus") { x.focus == other }
        x.point(at: other)
        try awaitLastGrab(of: holder)
        let corePointer: Int32 = 2
        var mask = XIEventMask(deviceid: corePointer, mask_len: 0, mask: nil)
        try #require(XIGrabDevice(x.display, corePointer, other, 0, 0, XIGrabModeAsync, XIGrabModeAsync, 0, &mask) == 0)
        XIUngrabDevice(x.display, corePointer, 0)
        try #require(x.isKeyboardGrabbed)
        try stage.run("xlull", "--clear")
        try holder.process.awaitOutput("unmapped")
        try awaitLastGrab(of: holder)
        keep(for: 0.5) { x.tap("z") }
        #expect(holder.keys == ["key a"])
    }

    @Test func bindingsAndOtherWindowsStillGetTheirKeys() throws {
        let desk = try Desk()
        let holder = try Holder(.viewer, on: desk.stage)
        let window = try #require(desk.x.windows(titled: "Holder").first)
        _ = try desk.stage.daemon("--protect", "title=Holder")
        try desk.stage.run("xlull", "--clear")
        try awaitFreeKeyboard(from: holder, at: desk)
        try desk.use()
        // The holder grabs again when it gets the focus.
        let grabs = holder.grabs
        desk.x.activate(window)
        try until("its grab") { holder.grabs > grabs }
        try awaitFreeKeyboard(from: holder, at: desk)
        desk.x.tap("z")
        desk.x.tap("Super_L", "d")
        try until("the window manager's binding") { desk.stage.has("bound") }
        try desk.use()
        #expect(holder.keys == ["key a"])
    }

    /// Waits until the keyboard stays free. It can also be free for a moment between two grabs of a slow holder.
    private func awaitFreeKeyboard(from holder: Holder, at desk: Desk) throws {
        try until("the keyboard to stay free") {
            let grabs = holder.grabs
            guard !desk.x.isKeyboardGrabbed else { return false }
            keep(for: 1.5)
            return holder.grabs == grabs && !desk.x.isKeyboardGrabbed
        }
    }

    /// Waits until the holder wins no more grabs. A program that grabs the keyboard again holds it for a moment, until
    /// xlull has noticed.
    private func awaitLastGrab(of holder: Holder) throws {
        try until("it to get the keyboard no more") {
            let grabs = holder.grabs
            keep(for: 1.5)
            return holder.grabs == grabs
        }
    }
}

extension Holder {
    fileprivate var grabs: Int { process.output.components(separatedBy: "has the keyboard").count }
}
