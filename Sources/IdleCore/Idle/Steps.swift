/// The steps that have run, and the queue that keeps their commands and undos in order.
struct Steps {
    private struct Task {
        var step: Step
        var isUndo: Bool
        /// When it was queued, and later when it was started.
        var since: Instant
        var job: JobID = 0
    }

    private struct Done {
        let step: Step
        let at: Instant
    }

    /// A step that ran this shortly before a sleep may be what brought it on.
    private static let suspendTime: Duration = .seconds(30)
    /// How long one slow command holds up other steps' commands. Its own step's wait for as long as it takes.
    private static let patience: Duration = .seconds(2)

    var configured: [Step] = []
    /// Steps count from the wake at the earliest, or one that suspends would put the machine straight back to sleep.
    private var awakeSince: Instant
    private var done: [Done] = []
    private var queue: [Task] = []
    private var running: [Task] = []
    private(set) var deadline: Instant?

    init(awakeSince: Instant) {
        self.awakeSince = awakeSince
    }

    var awaitInput: Bool { !done.isEmpty }
    var areSettled: Bool { queue.isEmpty && !running.contains { $0.isUndo } }

    /// The first that has not run.
    var next: Step? {
        configured.filter { step in !done.contains { $0.step == step } }.min { $0.after < $1.after }
    }

    /// `origin` is the moment that idle time counts from, or nil while an inhibitor holds without limit.
    func nextDue(from origin: Instant?) -> Instant? {
        guard let origin, let next else { return nil }
        return max(origin, awakeSince) + next.after
    }

    mutating func queueDue(from origin: Instant?, at now: Instant) {
        while let step = next, now.hasReached(nextDue(from: origin)) {
            done.append(Done(step: step, at: now))
            queue.append(Task(step: step, isUndo: false, since: now))
        }
    }

    mutating func undoAll(at now: Instant) {
        undo(from: 0, at: now)
    }

    /// A machine that wakes with nobody there must go back to sleep, so steps are due again. One that has an undo
    /// cannot run twice, and waits for input, unless it may have brought the sleep on: then the wake undoes it.
    mutating func woke(at now: Instant, slept: Duration) {
        awakeSince = now
        if let last = done.last, now - slept - last.at < Self.suspendTime {
            undo(from: done.firstIndex { $0.at == last.at } ?? done.count, at: now)
        }
        done.removeAll { $0.step.undo == nil }
    }

    private mutating func undo(from index: Int, at now: Instant) {
        let steps = done[index...].reversed().map { $0.step }.filter { $0.undo != nil }
        queue += steps.map { Task(step: $0, isUndo: true, since: now) }
        done.removeSubrange(index...)
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        if exit.isLeader { running.removeAll { $0.job == job } }
    }

    mutating func advance(_ context: inout EventContext) {
        deadline = nil
        var index = 0
        while index < queue.count {
            let task = queue[index]
            let isBlocked = running.contains { $0.step == task.step }
            let undoing = running.last { $0.isUndo }
            let waitUntil = (isBlocked ? task : undoing).map { $0.since + Self.patience }
            if let waitUntil, context.now < waitUntil {
                deadline = waitUntil
                return
            }
            if isBlocked { index += 1 } else { start(queue.remove(at: index), &context) }
        }
    }

    /// At exit there is no more waiting: a command that holds up its undo is killed.
    mutating func flush(_ context: inout EventContext) {
        for task in running where !task.isUndo && queue.contains(where: { $0.step == task.step }) {
            context.order(.kill(task.job))
        }
        for task in queue { start(task, &context) }
        queue = []
        running = []
    }

    private mutating func start(_ task: Task, _ context: inout EventContext) {
        guard let command = task.isUndo ? task.step.undo : task.step.run else { return }
        let job = context.run(command, as: "step", reason: task.isUndo ? "undo" : "step")
        context.report(.step(task.step.name, isUndo: task.isUndo))
        // A command with no undo has nothing to be overtaken by, and may run for good.
        if task.step.undo != nil {
            running.append(Task(step: task.step, isUndo: task.isUndo, since: context.now, job: job))
        }
    }
}

extension Steps {
    func write(to notes: inout Notes) {
        notes.add("awake", awakeSince)
        for entry in done { notes.add("step", entry.at, more: words(for: entry.step)) }
        for task in running + queue {
            notes.add("task", task.isUndo, task.since, task.job, more: words(for: task.step))
        }
    }

    mutating func resume(from inheritance: Inheritance, at now: Instant) {
        var awake = inheritance.notes["awake"]
        awakeSince = awake?.take(upTo: now) ?? now
        for var row in inheritance.notes.all("step") {
            let time = row.take(upTo: now) ?? now
            if let step = takeStep(from: &row) { done.append(Done(step: step, at: time)) }
        }
        for var row in inheritance.notes.all("task") {
            let (isUndo, since, job) = (row.takeFlag(), row.take(upTo: now) ?? now, row.take() ?? 0)
            guard let step = takeStep(from: &row) else { continue }
            let task = Task(step: step, isUndo: isUndo, since: since, job: job)
            if inheritance.jobs.contains(job) {
                running.append(task)
            } else if !inheritance.startedJobs.contains(job) {
                queue.append(task)
            }
        }
    }

    private func words(for step: Step) -> [String] {
        [step.name, step.run.text, step.undo?.text ?? ""]
    }

    /// A step that has left the configuration since it ran is still undone.
    private func takeStep(from row: inout Notes.Row) -> Step? {
        if let step = configured.first(where: { words(for: $0).elementsEqual(row.words) }) { return step }
        guard let name: String = row.take(), let run: String = row.take(), let undo: String = row.take() else {
            return nil
        }
        return Step(name: name, after: .zero, run: .shell(run), undo: .shell(undo))
    }
}
