/// What the `not-when` commands of one step have said in this absence.
///
/// As with any inhibitor, the step's whole time starts again once they have let go.
struct StepVeto {
    private enum Phase {
        case unasked
        case asking(until: Instant, wasHeld: Bool)
        case held(at: Instant)
        case released(at: Instant)
        case allowed(at: Instant)
    }

    /// The inhibitors have their say once more before the step runs, and the answer is good for that long.
    private static let freshness = InhibitorCheck.timeLimit * 2

    let step: Step
    private var phase = Phase.unasked
    /// Those of the last question that may still run.
    private var jobs: Set<JobID> = []

    init(for step: Step) {
        self.step = step
    }

    var deadline: Instant? {
        if case .asking(let end, _) = phase { end } else { nil }
    }

    /// When the step is next looked at, if nothing else holds it after `time`. Nil while the commands run.
    func due(after time: Instant) -> Instant? {
        switch phase {
        case .unasked, .allowed: time
        case .asking: nil
        case .held(let moment): max(time, moment + max(step.after / 10, IdleCount.shortestRecheck))
        case .released(let moment): max(time, moment + step.after)
        }
    }

    /// For a step that is due. Returns whether it may run, and otherwise asks.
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
