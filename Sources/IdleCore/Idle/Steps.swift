/// Which steps have run in this absence, and when the others are due.
struct Steps {
    private struct Done {
        let step: Step
        let at: Instant
    }

    /// A step that ran this shortly before a sleep may be what brought it on.
    private static let suspendTime: Duration = .seconds(30)

    /// A lock that is not proven by then is one that X cannot see, and no script that is still blurring the screen.
    private static let slowLockerTime: Duration = .seconds(5)

    /// In the order of their times.
    private(set) var configured: [Step] = []
    private(set) var situation = StepSituation()
    private var situationSince: Instant
    /// Steps count from the wake at the earliest, or one that suspends would put the machine straight back to sleep.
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
    /// Those that have not run, and whose conditions hold.
    var waiting: [Step] {
        configured.filter { step in
            step.conditions.allSatisfy(situation.meets) && !hasRun(step)
        }
    }

    /// A step that has been edited and reloaded must not run again before its undo.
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
        // Inhibitors are not asked about a deadline that is long past.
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

    /// An inhibitor holds, so the steps that it would have kept from running are taken back.
    mutating func undoInhibited(on timeline: Timeline, at now: Instant) {
        let first = done.firstIndex { entry in
            !entry.step.ignoresInhibitors && !now.hasReached(timeline.origin.map { $0 + entry.step.after })
        }
        if let first, hurriedAt == nil { undo(from: first, at: now) { !$0.ignoresInhibitors } }
    }

    /// A machine that wakes with nobody there must go back to sleep, so steps are due again. One that has an undo
    /// cannot run twice, and waits for input, unless it may have brought the sleep on: then the wake undoes it.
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
