/// The check that is made before a warning, a timeout or a step, to find out whether any inhibitor postpones it.
struct InhibitorCheck {
    private struct Question {
        enum Subject {
            /// A `not-when` command.
            case command(Command)
            case sound
            /// Whether one of these programs is in a call.
            case calls(among: [String])
        }

        let job: JobID
        let subject: Subject
    }

    /// The longest that an answer can delay a deadline.
    static let timeLimit: Duration = .seconds(2)

    let deadline: Instant
    /// False if no inhibitor could postpone the deadline any more, so that no command needs to be run.
    private let asks: Bool
    private var questions: [Question] = []
    private var awaitsDesktop = true
    private(set) var found: [Inhibitor] = []

    init(until deadline: Instant, pointer: Pointer?, asks: Bool, _ context: inout EventContext) {
        self.deadline = deadline
        self.asks = asks
        // The probe finds a lock screen that the user started, so that it is adopted before a warning shows over it.
        context.desktop(.probeDisplay(.windowsIfGrabbed))
        context.desktop(.findInhibitors)
        guard asks else { return }
        if let pointer, context.configuration.corners.action(at: pointer) == .inhibit {
            found.append(Inhibitor(source: .corner, name: "pointer", reason: "rests in a corner"))
        }
        for command in context.configuration.notWhen {
            let job = context.run(command, as: "not-when", reason: "timeout")
            questions.append(Question(job: job, subject: .command(command)))
        }
        if context.configuration.notWhenAudio { askSoundServer(about: .sound, SoundStreams.listingCommand, &context) }
    }

    private mutating func askSoundServer(about subject: Question.Subject, _ line: String, _ context: inout EventContext)
    {
        let job = context.run(.shell(line), as: "not-when-audio", reason: "timeout", capturesOutput: true)
        questions.append(Question(job: job, subject: subject))
    }

    func isOver(at now: Instant) -> Bool {
        now >= deadline || (!awaitsDesktop && questions.isEmpty)
    }

    mutating func desktopAnswered(
        _ inhibitors: [Inhibitor], mayBeCalling programs: [String], _ context: inout EventContext
    ) {
        guard awaitsDesktop else { return }
        awaitsDesktop = false
        found += inhibitors
        guard asks, !programs.isEmpty, !context.configuration.notWhenAudio else { return }
        // The user has not set `not-when-audio`, so a missing pactl is not reported.
        askSoundServer(about: .calls(among: programs), "exec 2>/dev/null; \(SoundStreams.listingCommand); :", &context)
    }

    mutating func outputCaptured(_ job: JobID, _ output: String) {
        switch questions.first(where: { $0.job == job })?.subject {
        case .sound: found += SoundStreams(listing: output).inhibitors
        case .calls(let programs): found += SoundStreams(listing: output).calls(among: programs)
        case .command, nil: break
        }
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) {
        guard exit.isLeader, let index = questions.firstIndex(where: { $0.job == job }) else { return }
        guard case .command(let command) = questions.remove(at: index).subject, exit.status == 0 else { return }
        found.append(Inhibitor(source: .command, name: "not-when", reason: command.text))
    }

    func close(_ context: inout EventContext) {
        for question in questions {
            context.order(.kill(question.job))
            guard context.now >= deadline else { continue }
            let asked =
                if case .command(let command) = question.subject { "not-when (\(command.text))" } else { "pactl" }
            context.order(.complain("\(asked) gave no answer in time, and does not inhibit"))
        }
    }
}
