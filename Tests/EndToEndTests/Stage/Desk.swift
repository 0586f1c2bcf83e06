import Foundation
import Testing

/// A stage with a red application that has the focus, for judging a lock by what a passer-by gets to see and to type.
final class Desk {
    let stage: Stage
    let x: Eyes
    let app: App
    /// True if prying also tries the window manager's key binding. A cover, unlike a lock, leaves the bindings working.
    var triesBinding = true
    private var hasShown = false

    init(_ manager: Stage.Manager = .openbox, app kind: App.Kind = .xterm) throws {
        stage = try Stage(manager)
        x = try stage.x
        app = try App(kind, on: stage)
        try use()
    }

    /// Clicks in the application and types.
    func use() throws {
        x.point(at: app.window)
        try app.use(with: x)
    }

    /// Asks for a lock, and returns when it is proven, shielded and on the screen.
    func lock(with daemon: Daemon) throws {
        try stage.run("xlull", "--lock")
        try daemon.awaitProof()
        try until("the shield") { x.isShieldOverDesk }
        try awaitHidden()
    }

    /// Waits until the application is hidden. The wait is needed because a compositor draws a little later than the
    /// server.
    func awaitHidden(line: Int = #line, file: String = #fileID) throws {
        try until("the desk to be hidden", line: line, file: file) { !x.shows(Eyes.red) }
    }

    func awaitShown(line: Int = #line, file: String = #fileID) throws {
        try until("the desk", line: line, file: file) { x.shows(Eyes.red) && !x.isShieldUp }
    }

    // MARK: The passer-by

    /// Acts as a passer-by: looks for the application on the screen, types a Z, and tries the window manager's key
    /// binding.
    private func pry() {
        if x.shows(Eyes.red) { hasShown = true }
        x.tap("z")
        if triesBinding { x.tap("Super_L", "d") }
    }

    func pry(for duration: TimeInterval) {
        keep(for: duration, every: 0.02) { pry() }
    }

    func pry(until what: String, line: Int = #line, file: String = #fileID, _ isTrue: () throws -> Bool) throws {
        try until(what, line: line, file: file) {
            pry()
            return try isTrue()
        }
    }

    /// Waits for the desk to show again. Then checks that the application has the focus back without a click, and that
    /// prying had no effect.
    func expectFocusBackAndNothingLeaked(sourceLocation: SourceLocation = #_sourceLocation) throws {
        try awaitShown()
        try until("the keyboard to be free") { !x.isKeyboardGrabbed }
        // Keys arrive in order, so any that leaked have come before this one.
        x.tap("b")
        try until("a key, in \(app.input)") { app.input.last == "key b" }
        expectNothingLeaked(sourceLocation: sourceLocation)
    }

    func expectNothingLeaked(sourceLocation: SourceLocation = #_sourceLocation) {
        #expect(!hasShown, "the desk showed", sourceLocation: sourceLocation)
        #expect(!app.input.contains("key z"), sourceLocation: sourceLocation)
        #expect(!stage.has("bound"), "the window manager's binding worked", sourceLocation: sourceLocation)
    }
}
