package typealias JobID = Int

/// A command to start in a process group of its own.
package struct Job: Equatable, Sendable {
    package var id: JobID
    /// What the command is for, which is usually the name of the setting that it comes from.
    package var role: String
    package var command: Command
    /// `NAME=value` entries for the command's environment.
    package var facts: [String]
    /// True if the command is given `XSS_SLEEP_LOCK_FD`.
    package var holdsSleep: Bool
    /// True if the command's output is captured and reported in `Event.outputCaptured`.
    package var capturesOutput: Bool

    package var isLocker: Bool { role == "locker" }
}
