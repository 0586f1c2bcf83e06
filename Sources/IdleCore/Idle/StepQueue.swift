/// Runs the commands of steps, and their undo commands, in the right order.
struct StepQueue {
    private struct Task {
        var step: Step
        var isUndo: Bool
        /// True if `--idle` made the step due. The task then waits for the command before it, to keep the order that
        /// the steps' own times would have given.
        var isHurried = false
        /// When the task was queued or, once it runs, when it was started.
        var since: Instant
        var job: JobID = 0
    }

    /// The longest that a slow command holds up the commands of other steps. Commands of the same step wait for as long
    /// as it takes.
    private static let patience: Duration = .seconds(2)

    private var queue: [Task] = []
    private var running: [Task] = []
    private(set) var deadline: Instant?

    var isSettled: Bool { queue.isEmpty && !running.contains { $0.isUndo } }

    mutating func add(_ step: Step, isUndo: Bool, isHurried: Bool = false, at now: Instant) {
        queue.append(Task(step: step, isUndo: isUndo, isHurried: isHurried, since: now))
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        if exit.isLeader { running.removeAll { $0.job == job } }
    }

    mutating func advance(_ context: inout EventContext) {
        deadline = nil
        var index = 0
        while index < queue.count {
            let task = queue[index]
            // A step with no undo is never blocked by its own earlier run. There is no undo to keep in order, and the
            // command may run for ever.
            let isBlocked = task.step.undo != nil && running.contains { $0.step == task.step }
            let ahead = running.last { $0.isUndo || task.isHurried }
            let waitUntil = (isBlocked ? task : ahead).map { $0.since + Self.patience }
            if let waitUntil, context.now < waitUntil {
                deadline = waitUntil
                return
            }
            if isBlocked { index += 1 } else { start(queue.remove(at: index), &context) }
        }
    }

    /// Starts all queued commands at once, because the daemon is exiting. A running command that holds up its own undo
    /// is killed first.
    mutating func flush(_ context: inout EventContext) {
        for task in running where !task.isUndo && queue.contains(where: { $0.isUndo && $0.step == task.step }) {
            context.order(.kill(task.job))
        }
        for task in queue { start(task, &context) }
        queue = []
        running = []
    }

    /// Drops the commands that still wait for their turn under `--idle`, and returns their steps.
    mutating func dropHurried() -> [Step] {
        defer { queue.removeAll { $0.isHurried } }
        return queue.filter { $0.isHurried }.map { $0.step }
    }

    private mutating func start(_ task: Task, _ context: inout EventContext) {
        guard let command = task.isUndo ? task.step.undo : task.step.run else { return }
        let job = context.run(command, as: "step", reason: task.isUndo ? "undo" : "step")
        context.report(.step(task.step.name, isUndo: task.isUndo))
        running.append(Task(step: task.step, isUndo: task.isUndo, since: context.now, job: job))
    }

    func write(to notes: inout Notes) {
        for task in running + queue { notes.add("task", task.isUndo, task.since, task.job, more: task.step.words) }
    }

    mutating func resume(from inheritance: Inheritance, among steps: [Step], at now: Instant) {
        for var row in inheritance.notes.all("task") {
            let (isUndo, since, job) = (row.takeFlag(), row.take(upTo: now) ?? now, row.take() ?? 0)
            guard let step = Step(noted: row, among: steps) else { continue }
            let task = Task(step: step, isUndo: isUndo, since: since, job: job)
            if inheritance.jobs.contains(job) {
                running.append(task)
            } else if !inheritance.startedJobs.contains(job) {
                queue.append(task)
            }
        }
    }
}

extension Step {
    /// The words that describe the step in the daemon's notes.
    var words: [String] { [name, run.text, undo?.text ?? ""] }

    /// Finds the step that a row of the notes describes. A step that has been removed from the configuration since it
    /// ran is rebuilt from the row, so that it is still undone.
    init?(noted row: Notes.Row, among steps: [Step]) {
        if let step = steps.first(where: { $0.words.elementsEqual(row.words) }) {
            self = step
            return
        }
        var row = row
        guard let name: String = row.take(), let run: String = row.take(), let undo: String = row.take() else {
            return nil
        }
        self.init(name: name, after: .zero, run: .shell(run), undo: .shell(undo))
    }
}
