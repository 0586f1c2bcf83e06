/// Which steps have run in this absence, and when the others are due.
struct Steps {
    private struct Done {
        let step: Step
        let at: Instant
    }

    /// A step that ran within this time before a sleep may have caused the sleep.
    private static let suspendTime: Duration = .seconds(30)

    /// How long steps wait for an unproven lock. After this time the lock is taken for one that X cannot see, and not
    /// for a script that is still blurring the screen.
    private static let slowLockerTime: Duration = .seconds(5)

    /// The configured steps, sorted by their idle times.
    private(set) var configured: [Step] = []
    private(set) var situation = StepSituation()
    private var situationSince: Instant
    /// The time of the last wake or of the start. Steps count from here at the earliest, because a step that suspends
    /// would otherwise put the machine straight back to sleep.
    private var awakeSince: Instant
    /// When `--idle` made every step due.
    private(set) var hurriedAt: Instant?
    private var done: [Done] = []
    private var vetoes: [StepVeto] = []
    private var queue = StepQueue()

    init(awakeSince: Instant) {
        self.awakeSince = awakeSince
        situationSince = awakeSince
    }

    var deadline: Instant? { .earliest(queue.deadline, vetoes.compactMap { $0.deadline }.min()) }
    var awaitInput: Bool { !done.isEmpty || hurriedAt != nil }
    var areSettled: Bool { queue.isSettled }
    /// The steps that have not run, and whose conditions hold.
    var waiting: [Step] {
        configured.filter { step in
            step.conditions.allSatisfy(situation.meets) && !hasRun(step)
        }
    }

    /// Returns true if the step has run, or an earlier version of it has. A step that has been edited and reloaded must
    /// not run again before its undo.
    private func hasRun(_ step: Step) -> Bool {
        done.contains { earlier in
            let isNamesake = earlier.step.name == step.name && earlier.step.run.isPolicys == step.run.isPolicys
            return earlier.step == step || (isNamesake && !configured.contains(earlier.step))
        }
    }

    mutating func configure(_ steps: [Step]) {
        configured = steps.sorted { $0.after < $1.after }
    }

    mutating func note(_ new: StepSituation, at now: Instant) {
        if new != situation { situationSince = now }
        situation = new
    }

    mutating func hurry(at now: Instant) {
        hurriedAt = now
    }

    // MARK: Running

    func nextDue(on timeline: Timeline) -> Instant? {
        waiting.compactMap { due(of: $0, on: timeline) }.min()
    }

    private func due(of step: Step, on timeline: Timeline) -> Instant? {
        // A step that suspends must not overtake the lock that `--idle` has asked for.
        let awaitsLock = timeline.isInGrace && timeline.grace != nil && step.after > timeline.timeout
        if hurriedAt != nil, awaitsLock || situation.desk == .locking { return nil }
        let origin = step.ignoresInhibitors ? timeline.lastInput : timeline.origin
        guard var time = hurriedAt ?? origin.map({ max($0, awakeSince) + step.after }) else { return nil }
        // A step whose conditions have just come to hold is due from that moment, because inhibitors are not checked
        // for a deadline that is long past.
        if !step.conditions.isEmpty { time = max(time, situationSince) }
        if situation.desk == .unproven, hurriedAt != nil || step.conditions.contains(.locked) {
            time = max(time, situationSince + Self.slowLockerTime)
        }
        guard let veto = vetoes.first(where: { $0.step == step }) else { return time }
        return veto.due(after: time)
    }

    mutating func queueDue(on timeline: Timeline, _ context: inout EventContext) {
        for step in waiting where context.hasReached(due(of: step, on: timeline)) && isAllowed(step, &context) {
            done.append(Done(step: step, at: context.now))
            queue.add(step, isUndo: false, isHurried: hurriedAt != nil, at: context.now)
        }
    }

    private mutating func isAllowed(_ step: Step, _ context: inout EventContext) -> Bool {
        guard !step.notWhen.isEmpty else { return true }
        if !vetoes.contains(where: { $0.step == step }) { vetoes.append(StepVeto(for: step)) }
        return vetoes.firstIndex { $0.step == step }.map { vetoes[$0].allows(&context) } ?? true
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) {
        queue.processEnded(job, exit)
        for index in vetoes.indices { vetoes[index].processEnded(job, exit, &context) }
    }

    mutating func advance(_ context: inout EventContext) {
        for index in vetoes.indices { vetoes[index].advance(&context) }
        queue.advance(&context)
    }

    mutating func flush(_ context: inout EventContext) {
        queue.flush(&context)
    }

    // MARK: Undoing

    mutating func undoAll(_ context: inout EventContext) {
        endAbsence(&context)
        undo(from: 0, at: context.now)
    }

    /// Undoes the steps that an inhibitor, which now holds, would have kept from running.
    mutating func undoInhibited(on timeline: Timeline, at now: Instant) {
        let first = done.firstIndex { entry in
            !entry.step.ignoresInhibitors && !now.hasReached(timeline.origin.map { $0 + entry.step.after })
        }
        if let first, hurriedAt == nil { undo(from: first, at: now) { !$0.ignoresInhibitors } }
    }

    /// Makes the steps due again after a sleep, because a machine that wakes with nobody there must go back to sleep. A
    /// step with an undo cannot run twice in a row, so it waits for input to undo it. The exception is a step that may
    /// have caused the sleep, which is undone at the wake.
    mutating func woke(slept: Duration, _ context: inout EventContext) {
        endAbsence(&context)
        awakeSince = context.now
        if let last = done.last, context.now - slept - last.at < Self.suspendTime {
            undo(from: done.firstIndex { $0.at == last.at } ?? done.count, at: context.now)
        }
        done.removeAll { $0.step.undo == nil }
    }

    private mutating func endAbsence(_ context: inout EventContext) {
        for index in vetoes.indices { vetoes[index].close(&context) }
        vetoes = []
        hurriedAt = nil
        let dropped = queue.dropHurried()
        done.removeAll { dropped.contains($0.step) }
    }

    private mutating func undo(from index: Int, at now: Instant, where isMeant: (Step) -> Bool = { _ in true }) {
        for entry in done[index...].reversed() where isMeant(entry.step) && entry.step.undo != nil {
            queue.add(entry.step, isUndo: true, at: now)
        }
        done[index...].removeAll { isMeant($0.step) }
    }
}

extension Steps {
    func write(to notes: inout Notes) {
        notes.add("awake", awakeSince, hurriedAt)
        for entry in done { notes.add("step", entry.at, more: entry.step.words) }
        queue.write(to: &notes)
    }

    mutating func resume(from inheritance: Inheritance, at now: Instant) {
        var awake = inheritance.notes["awake"]
        awakeSince = awake?.take(upTo: now) ?? now
        hurriedAt = awake?.take(upTo: now)
        for var row in inheritance.notes.all("step") {
            let time = row.take(upTo: now) ?? now
            if let step = Step(noted: row, among: configured) { done.append(Done(step: step, at: time)) }
        }
        queue.resume(from: inheritance, among: configured, at: now)
    }
}
