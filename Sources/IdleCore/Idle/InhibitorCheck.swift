/// The round of questions that comes before a warning, a timeout or a step: does anything want it put off?
struct InhibitorCheck {
    private struct Question {
        var job: JobID
        var inhibitor: Inhibitor
    }

    /// The longest that an answer can delay a deadline.
    static let timeLimit: Duration = .seconds(2)

    /// PipeWire answers `pactl` too. A paused stream is corked.
    private static let audioQuestion =
        "command -v pactl >/dev/null || exit 127; export LC_ALL=C; "
        + "{ pactl list sink-inputs; pactl list source-outputs; } | grep -q '^[[:space:]]*Corked: no'"

    let deadline: Instant
    private var questions: [Question] = []
    private var awaitsDesktop = true
    private(set) var found: [Inhibitor] = []

    init(until deadline: Instant, pointer: Pointer?, asks: Bool, _ context: inout EventContext) {
        self.deadline = deadline
        // A lock screen that the user started is adopted before anything warns over it.
        context.desktop(.probeDisplay(.windowsIfGrabbed))
        context.desktop(.findInhibitors)
        guard asks else { return }
        if let pointer, context.configuration.corners.action(at: pointer) == .inhibit {
            found.append(Inhibitor(source: .corner, name: "pointer", reason: "rests in a corner"))
        }
        for command in context.configuration.notWhen {
            ask(command, Inhibitor(source: .command, name: "not-when", reason: command.text), &context)
        }
        if context.configuration.notWhenAudio {
            let inhibitor = Inhibitor(source: .audio, name: "not-when-audio", reason: "sound is playing or recording")
            ask(.shell(Self.audioQuestion), inhibitor, &context)
        }
    }

    private mutating func ask(_ command: Command, _ inhibitor: Inhibitor, _ context: inout EventContext) {
        questions.append(
            Question(job: context.run(command, as: inhibitor.name, reason: "timeout"), inhibitor: inhibitor))
    }

    func isOver(at now: Instant) -> Bool {
        now >= deadline || (!awaitsDesktop && questions.isEmpty)
    }

    mutating func desktopAnswered(_ inhibitors: [Inhibitor]) {
        awaitsDesktop = false
        found += inhibitors
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        guard exit.isLeader, let index = questions.firstIndex(where: { $0.job == job }) else { return }
        let question = questions.remove(at: index)
        if exit.status == 0 { found.append(question.inhibitor) }
    }

    func close(_ context: inout EventContext) {
        for question in questions {
            context.order(.kill(question.job))
            guard context.now >= deadline else { continue }
            let asked = question.inhibitor
            context.order(.complain("\(asked.name) (\(asked.reason)) gave no answer in time, and does not inhibit"))
        }
    }
}
