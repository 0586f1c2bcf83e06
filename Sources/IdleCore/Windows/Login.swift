/// A rule's `login` command or polkit's prompt, of which one runs at a time.
struct Login {
    enum Outcome {
        case succeeded(Command)
        /// polkit has not asked for the password for this window.
        case unavailable(WindowID)
    }

    private enum Phase {
        case idle
        case running(JobID, Command, window: WindowID, rules: [String], until: Instant)
        /// Its windows may take a moment to go. After a failure, what is left of it by then is killed.
        case over(JobID, hasSucceeded: Bool, until: Instant)
    }

    /// Enough to find a password and a second factor. One that hangs keeps the next from starting for this long.
    static let timeLimit: Duration = .seconds(120)
    private static let timeToGo: Duration = .seconds(1)

    private var phase = Phase.idle
    private(set) var lastCommand: Command?
    /// Its own windows, which nothing covers, even if they match.
    private var windows: [WindowID: WindowInfo] = [:]

    var runningCommand: Command? {
        if case .running(_, let command, _, _, _) = phase { command } else { nil }
    }

    var deadline: Instant? {
        switch phase {
        case .idle: nil
        case .running(_, _, _, _, let end), .over(_, _, let end): end
        }
    }

    var runningJob: JobID? { runningCommand == nil ? nil : job }

    private var job: JobID? {
        switch phase {
        case .idle: nil
        case .running(let job, _, _, _, _), .over(let job, _, _): job
        }
    }

    /// If one is running, its windows are brought forward instead.
    mutating func start(_ command: Command, for window: WindowID, rules: [String], _ context: inout EventContext) {
        guard runningCommand == nil else {
            for id in windows.keys.sorted() where windows[id]?.isPopup == false { context.windows(.activate(id)) }
            return
        }
        killRemains(&context)
        let job = context.run(command, as: "login", reason: "login", facts: ["XLULL_WINDOW=\(window.hex)"])
        lastCommand = command
        phase = .running(job, command, window: window, rules: rules, until: context.now + Self.timeLimit)
    }

    mutating func processEnded(_ job: JobID, _ exit: ProcessExit, _ context: inout EventContext) -> Outcome? {
        guard exit.isLeader, case .running(job, let command, let window, _, _) = phase else { return nil }
        if command == Polkit.prompt, exit.status == Polkit.cannotAsk || exit.couldNotStart {
            phase = .over(job, hasSucceeded: false, until: context.now)
            context.order(.complain("polkit cannot ask for the password, so the locker does; see xlull --check"))
            return .unavailable(window)
        }
        let hasSucceeded = exit.status == 0 && !context.hasReached(deadline)
        conclude(hasSucceeded: hasSucceeded, &context)
        return hasSucceeded ? .succeeded(command) : nil
    }

    /// However it then exits, it has failed.
    mutating func cancel(_ context: inout EventContext) {
        conclude(hasSucceeded: false, &context)
    }

    /// Returns the windows that it has left behind, which are ordinary ones from now on.
    mutating func advance(_ context: inout EventContext) -> [WindowInfo] {
        if context.hasReached(deadline) { cancel(&context) }
        guard context.hasReached(deadline) else { return [] }
        killRemains(&context)
        phase = .idle
        defer { windows = [:] }
        return Array(windows.values)
    }

    /// Returns whether the window is the login's. A window manager may open it behind a fullscreen cover.
    ///
    /// `earlier` is how the roster knows the window. One that was open with the same class is no new dialog of polkit's.
    mutating func claim(_ window: WindowInfo, earlier: WindowInfo?, _ context: inout EventContext) -> Bool {
        let isNew = earlier?.isOpen != true || earlier?.className != window.className
        let isAgents = lastCommand == Polkit.prompt && isNew && Polkit.namesAgent(window.className)
        let isOwn = job != nil && (window.job == job || isAgents)
        // There i3 does not even map it, so it is asked for at each change until it has been seen open.
        let isOpening = !window.isPopup && windows[window.id]?.isOpen != true
        if isOwn, isOpening, runningCommand != nil { context.windows(.activate(window.id)) }
        windows[window.id] = isOwn ? window : nil
        return isOwn
    }

    mutating func forget(_ ids: [WindowID]) {
        for id in ids { windows[id] = nil }
    }

    private mutating func conclude(hasSucceeded: Bool, _ context: inout EventContext) {
        guard case .running(let job, _, _, let rules, _) = phase else { return }
        if !hasSucceeded { context.order(.end(job)) }
        context.report(.login(rules: rules, succeeded: hasSucceeded))
        phase = .over(job, hasSucceeded: hasSucceeded, until: context.now + Self.timeToGo)
    }

    private func killRemains(_ context: inout EventContext) {
        if case .over(let job, hasSucceeded: false, _) = phase { context.order(.kill(job)) }
    }
}
