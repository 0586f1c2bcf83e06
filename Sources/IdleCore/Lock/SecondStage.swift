/// The delayed run of an xss-lock line's "locker". Some xss-lock command lines lock with the notifier, and have a
/// "locker" that suspends or turns the screen off a while later. That command is due even under the lock.
struct SecondStage {
    private(set) var deadline: Instant?

    /// Schedules the second stage, if there is one, when a lock screen has come up during a warning that ends at `end`.
    mutating func expect(at end: Instant?, _ configuration: Configuration) {
        let isLocker = configuration.locker?.command?.namesLocker ?? true
        if configuration.isLike(.xssLock), configuration.notifier != nil, !isLocker { deadline = end }
    }

    func write(to notes: inout Notes) {
        notes.add("second-stage", deadline)
    }

    mutating func resume(from notes: Notes, at now: Instant) {
        if var row = notes["second-stage"] { deadline = row.take(upTo: now + .longestSetting) }
    }

    mutating func cancel() {
        deadline = nil
    }

    mutating func advance(_ context: inout EventContext) {
        guard context.hasReached(deadline) else { return }
        deadline = nil
        context.hook(context.configuration.locker?.command, as: "the second stage", reason: "timeout")
        context.report(.step("second stage", isUndo: false))
    }
}
