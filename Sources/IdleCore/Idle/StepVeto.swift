/// The answers of one step's `not-when` commands during the current absence.
///
/// As with any inhibitor, the step's full time starts again once the commands stop holding it.
struct StepVeto {
    private enum Phase {
        case unasked
        case asking(until: Instant, wasHeld: Bool)
        case held(at: Instant)
        case released(at: Instant)
        case allowed(at: Instant)
    }

    /// How long an answer that allows the step stays valid. It must outlast the inhibitor check that is made once more
    /// before the step runs.
    private static let freshness = InhibitorCheck.timeLimit * 2

    let step: Step
    private var phase = Phase.unasked
    /// The jobs of the latest round of `not-when` commands that may still be running.
    private var jobs: Set<JobID> = []

    init(for step: Step) {
        self.step = step
    }

    var deadline: Instant? {
        if case .asking(let end, _) = phase { end } else { nil }
    }

    /// Returns when the step must next be considered, given that it would otherwise be due at `time`. Returns nil while
    /// the commands run.
    func due(after time: Instant) -> Instant? {
        switch phase {
        case .unasked, .allowed: time
        case .asking: nil
        case .held(let moment): max(time, moment + max(step.after / 10, IdleCount.shortestRecheck))
        case .released(let moment): max(time, moment + step.after)
        }
    }

    /// Returns true if the step, which is due, may run now. Otherwise starts its `not-when` commands.
    mutating func allows(_ context: inout EventContext) -> Bool {
        if case .allowed(let moment) = phase, context.now - moment <= Self.freshness { return true }
        let wasHeld = if case .held = phase { true } else { false }
        jobs = Set(step.notWhen.map { context.run($0, as: "not-when", reason: "step") })
        phase = .asking(until: context.now + InhibitorCheck.timeLimit, wasHeld: wasHeld)
        return false
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) {
        guard exit.isLeader, jobs.remove(job) != nil else { return }
        if exit.status == 0 || jobs.isEmpty { conclude(isHeld: exit.status == 0, &context) }
    }

    mutating func advance(_ context: inout EventContext) {
        guard context.hasReached(deadline) else { return }
        context.order(.complain("the not-when of step \(step.name) gave no answer in time, and does not hold it"))
        conclude(isHeld: false, &context)
    }

    mutating func close(_ context: inout EventContext) {
        for job in jobs.sorted() { context.order(.kill(job)) }
        jobs = []
    }

    private mutating func conclude(isHeld: Bool, _ context: inout EventContext) {
        guard case .asking(_, let wasHeld) = phase else { return }
        close(&context)
        phase = isHeld ? .held(at: context.now) : wasHeld ? .released(at: context.now) : .allowed(at: context.now)
    }
}
