/// A command that runs at an idle time, and another that reverses it at the next input.
package struct Step: Equatable, Sendable {
    package enum Condition: String, CaseIterable, Sendable {
        case locked, unlocked, battery, mains
    }

    package var name: String
    package var after: Duration
    package var run: Command
    package var undo: Command?
    /// A step that is due waits until all of these hold.
    package var conditions: [Condition] = []
    /// The step waits while one of these exits 0.
    package var notWhen: [Command] = []
    package var ignoresInhibitors: Bool = false

    package init(name: String, after: Duration, run: Command, undo: Command?) {
        self.name = name
        self.after = after
        self.run = run
        self.undo = undo
    }
}
