/// Saving an episode in the notes, and restoring it in a successor.
extension LockEpisode {
    func write(to notes: inout Notes) {
        // With no state, the command has locked nothing and the episode is about to end, so nothing is saved.
        guard state != nil else { return }
        let isWaitingShut = if case .failedClosed = phase { true } else { false }
        notes.add("episode", isWaitingShut, shield.purpose, unlockRequest?.cause, desktopDismissedAt)
        tries.write(to: &notes)
        record.write(to: &notes)
        processes.write(to: &notes)
        provenLock?.write(to: &notes)
        (provenLock?.command ?? attempt?.command)?.write(to: &notes)
    }

    /// Restores the episode from the notes, if they have one. A try that had not started a command starts again.
    init?(from inheritance: Inheritance, canWitness: Bool, _ context: inout EventContext) {
        let (notes, now) = (inheritance.notes, context.now)
        guard var row = notes["episode"], let tries = LockTries(from: notes, context) else { return nil }
        self.init(tries, canWitness: canWitness, record: LockRecord(from: notes, at: now) ?? LockRecord(), context)
        let command = CommandRun(from: inheritance, at: now)
        if row.takeFlag(), isFailedClosed {
            phase = .failedClosed(retryFrom: now)
        } else if let lock = ProvenLock(from: notes, command: command, at: now) {
            phase = .proven(lock)
        } else if let command {
            evidence.setOn(true, &context)
            begin(command, &context)
        }
        shield.use(for: row.takeCase())
        // The cause is always restored as `.request`. logind's Unlock lifts a policy's seals, which no note may do.
        if row.takeCase(UnlockCause.self) != nil { requestUnlock(.request, at: now) }
        desktopDismissedAt = row.take(upTo: now)
        processes.resume(from: notes, &context)
    }
}
