package typealias JobID = Int

/// A command to start in a process group of its own.
package struct Job: Equatable, Sendable {
    package var id: JobID
    /// The setting that it comes from.
    package var role: String
    package var command: Command
    /// `NAME=value` entries for its environment.
    package var facts: [String]
    /// Give it `XSS_SLEEP_LOCK_FD`.
    package var holdsSleep: Bool
    /// Answer with `Event.outputCaptured`.
    package var capturesOutput: Bool

    package var isLocker: Bool { role == "locker" }
}
