/// Runs a rule's `login` command or polkit's prompt. Only one login runs at a time.
struct Login {
    enum Outcome {
        case succeeded(Command)
        /// polkit could not ask for the password to reveal this window.
        case unavailable(WindowID)
    }

    private enum Phase {
        case idle
        case running(JobID, Command, window: WindowID, rules: [String], until: Instant)
        /// The login has ended, but its windows may take a moment to close. If it has failed, any of its processes that
        /// remain at `until` are killed.
        case over(JobID, hasSucceeded: Bool, until: Instant)
    }

    /// How long a login may run, which is enough to find a password and a second factor. A login that hangs blocks the
    /// next login for this long.
    static let timeLimit: Duration = .seconds(120)
    private static let timeToGo: Duration = .seconds(1)

    private var phase = Phase.idle
    private(set) var lastCommand: Command?
    /// The login's own windows, which are not covered even if they match a rule.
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

    /// Starts a login. If a login is already running, raises and focuses its windows instead.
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

    /// Ends the running login. It counts as failed, whatever its exit status turns out to be.
    mutating func cancel(_ context: inout EventContext) {
        conclude(hasSucceeded: false, &context)
    }

    /// Handles the login's deadline. Returns the windows that a finished login has left open, which are ordinary
    /// windows from then on.
    mutating func advance(_ context: inout EventContext) -> [WindowInfo] {
        if context.hasReached(deadline) { cancel(&context) }
        guard context.hasReached(deadline) else { return [] }
        killRemains(&context)
        phase = .idle
        defer { windows = [:] }
        return Array(windows.values)
    }

    /// Returns whether the window belongs to the login. Such a window is activated, because a window manager may open
    /// it behind a fullscreen cover.
    ///
    /// `earlier` is the window table's record of the window. A window that was already open with the same class is not
    /// taken for a new dialog of polkit's agent.
    mutating func claim(_ window: WindowInfo, earlier: WindowInfo?, _ context: inout EventContext) -> Bool {
        let isNew = earlier?.isOpen != true || earlier?.className != window.className
        let isAgents = lastCommand == Polkit.prompt && isNew && Polkit.namesAgent(window.className)
        let isOwn = job != nil && (window.job == job || isAgents)
        // Behind a fullscreen window i3 does not even map the new window, so the activation is repeated at each change
        // until the window has been seen open.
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
