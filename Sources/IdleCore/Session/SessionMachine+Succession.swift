/// What a daemon finds when it takes the place of a daemon that was killed.
package struct Inheritance {
    package let notes: Notes
    let windowNotes: Notes
    let diedAt: Instant
    /// True if a daemon of this display has been asked to exit since this daemon's keeper started. That daemon may have
    /// belonged to another keeper.
    package var isDismissed: Bool = false
    /// The dead daemon's jobs whose exits will be reported to the successor.
    package var jobs: Set<JobID> = []
    /// The latest jobs that are known to have started, including any that the dead daemon had no time to note.
    package var startedJobs: Set<JobID> = []

    package init(notes: Notes, windowNotes: Notes, diedAt: Instant) {
        self.notes = notes
        self.windowNotes = windowNotes
        self.diedAt = diedAt
    }
}

/// The stages of taking over from a dead daemon. Its covers, shield and grabs stay until the successor has its own.
enum Succession {
    case due(Inheritance)
    /// The successor is covering the windows. If there is a reason, the dead daemon was exiting for that reason, and
    /// the successor will exit too.
    case covering(StopReason?)
    /// The successor is waiting for the probe that shows where the shield belongs.
    case probing(StopReason?)
}

/// Continuing from where a killed daemon stopped.
extension SessionMachine {
    /// The session's notes. They must be stored before an event's orders are carried out, so that no demand is lost.
    package var notes: Notes {
        var notes = Notes()
        notes.add("enabled", enablement.isEnabled, enablement.pauseEnd)
        notes.add("stopping", stopReason)
        if suspendsSaver { notes.add("suspending") }
        outputs.write(to: &notes)
        activity.write(to: &notes)
        count.write(to: &notes)
        killer.write(to: &notes)
        secondStage.write(to: &notes)
        xsetTimeout.write(to: &notes)
        sleep.write(to: &notes)
        lock.write(to: &notes)
        protection.write(to: &notes)
        return notes
    }

    /// The notes on the windows, which are stored after the orders. They are long, and have changed only if
    /// `windowRevision` has changed.
    package var windowNotes: Notes { protection.windowNotes }
    package var windowRevision: Int { protection.revision }

    var stopReason: StopReason? {
        switch (lifecycle, succession) {
        case (.stopping(let stop), _), (.stopped(let stop), _): stop.reason
        case (_, .covering(let reason)), (_, .probing(let reason)): reason
        default: nil
        }
    }

    mutating func resume(from inheritance: Inheritance, _ context: inout EventContext) {
        let notes = inheritance.notes
        var stopping = notes["stopping"]
        let reason: StopReason? = inheritance.isDismissed ? .request : stopping?.takeCase()
        succession = .covering(reason != .displayClosed && configuration.policy.allowExit ? reason : nil)
        activity.resume(from: inheritance, at: context.now)
        // The server resets the idle counter when a screensaver suspension ends, and the dead daemon's is about to end.
        if notes["suspending"] != nil { activity.expectServerReset(at: context.now) }
        count.resume(from: inheritance, context)
        killer.resume(from: notes, at: context.now)
        secondStage.resume(from: notes, at: context.now)
        xsetTimeout.resume(from: notes, at: context.now)
        sleep.resume(from: inheritance, at: context.now)
        if var row = notes["enabled"] {
            enablement = row.takeFlag() ? .enabled : .disabled(until: row.take(upTo: context.now + .longestSetting))
            limitPause(at: context.now)
        }
        context.idleness = idleness(at: context.now)
        lock.resume(from: inheritance, &context)
        protection.resume(from: inheritance, &context)
        if let error = lock.error, lock.isFailedClosed || count.isAway {
            outputs.showMessage(lock.isFailedClosed ? .failedClosed(error) : .notLocked(error), &context)
        }
    }

    /// Requests the probe that comes after covering. It is called once the windows have been seen.
    mutating func advanceSuccession(_ context: inout EventContext) {
        guard case .covering(let reason) = succession else { return }
        succession = .probing(reason)
        lock.requestProbe(&context)
    }

    /// Clears the windows if the lock or the idle count calls for that, because the dead daemon's window
    /// notes may be missing.
    mutating func reconcileWindows() {
        guard case .covering = succession else { return }
        protection.reconcile(with: isLockingOrLocked ? .lock : count.state == .grace ? .idle : nil)
    }

    /// Ends the dead daemon's connection to complete the succession. It is called after each probe.
    mutating func finishSuccession(_ context: inout EventContext) {
        guard case .probing(let reason) = succession else { return }
        succession = nil
        context.desktop(.endPredecessor)
        if let reason { stop(reason, by: nil, &context) }
    }
}
