/// What a daemon finds when it takes the place of one that was killed.
package struct Inheritance {
    package let notes: Notes
    let windowNotes: Notes
    let diedAt: Instant
    /// Another keeper's daemon has been asked to exit since.
    package var isDismissed: Bool = false
    /// The dead daemon's jobs whose ends the successor will be told of.
    package var jobs: Set<JobID> = []
    /// The latest that are known to have started, also those that the dead daemon had no time to note.
    package var startedJobs: Set<JobID> = []
    /// Those that the successor has yet to handle.
    package var events: [Event] = []

    package init(notes: Notes, windowNotes: Notes, diedAt: Instant) {
        self.notes = notes
        self.windowNotes = windowNotes
        self.diedAt = diedAt
    }
}

/// The dead daemon's covers, shield and grabs stay until its successor has its own.
enum Succession {
    case due(Inheritance)
    /// The dead daemon was exiting for this reason, and its successor does so too.
    case covering(StopReason?)
    /// The probe will show where the shield belongs.
    case probing(StopReason?)
}

/// Going on where a daemon that was killed has stopped.
extension SessionMachine {
    /// To be stored before the orders of an event are carried out, so that no demand is lost.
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

    /// To be stored after the orders. They are long, and have changed only if `windowRevision` has.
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
        // The server resets the idle counter when a suspension ends, as that of the dead daemon is about to.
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

    /// Once the windows have been seen.
    mutating func advanceSuccession(_ context: inout EventContext) {
        guard case .covering(let reason) = succession else { return }
        succession = .probing(reason)
        lock.requestProbe(&context)
    }

    /// The notes on the windows may be missing.
    mutating func reconcileWindows() {
        guard case .covering = succession else { return }
        protection.reconcile(with: isLockingOrLocked ? .lock : count.state == .grace ? .idle : nil)
    }

    /// After a probe.
    mutating func finishSuccession(_ context: inout EventContext) {
        guard case .probing(let reason) = succession else { return }
        succession = nil
        context.desktop(.endPredecessor)
        if let reason { stop(reason, by: nil, &context) }
    }
}
