import Linux

/// Runs the daemon for as long as the display lasts, and holds what must outlast a daemon's death: the notes, the X
/// connection, logind's delay of sleep, and the daemon's children.
final class Keeper {
    private struct Daemon {
        let pid: Int
        let startedAt: Duration
        let socket: Descriptor
        var watch: EventLoop.Watch?
        /// True once the daemon has claimed the display and handed its X connection over.
        var isServing = false
    }

    /// How long a dead daemon's covers, shield and grabs are kept for a successor. After that they are released, so
    /// that the user can use the desktop again.
    private static let holdTime: Duration = .seconds(5)
    /// A daemon that has served this long counts as having started correctly.
    private static let healthyLifetime: Duration = .seconds(1)
    /// If daemons have kept failing for this long, the notes may be the cause, and the user may be shut out of the
    /// screen. After a further crash, the keeper clears the notes and releases the X connection.
    private static let longestTrouble: Duration = .seconds(15)
    private static let retryDelays: ClosedRange<Duration> = .milliseconds(20)...(.seconds(30))
    /// How long a first start that fails is retried, because an X server may start a moment after its session.
    private static let startingTime: Duration = .seconds(3)
    /// How long ended children are left unreaped. Before Linux 6.15, the daemon can read the exit status of another
    /// process's child only while that child is a zombie.
    private static let zombieTime: Duration = .seconds(2)
    private static let killedStatus = 128 + 9
    private static let notRunnableStatuses = 126...127

    private let program = "\(Process.programFolder ?? "")/xlull"
    private let arguments: [String]
    private let startedAt = Clocks.sinceBoot
    private let loop: EventLoop
    private let alarm: Alarm
    private let store: MemoryStore
    private var lifeline: Lifeline?
    private var daemon: Daemon?
    /// The last daemon's connection, and the request that must be sent on it if that daemon dies.
    private var connection: (descriptor: Descriptor, bytes: [UInt8])?
    private var sleepDelay: Descriptor?
    /// When the last daemon that served the display died, as a time since boot.
    private var lastDeath = Duration.zero
    private var hasServed = false
    private var troubleSince: Duration?
    private var startAt: Duration? = .zero
    private var letGoAt: Duration?
    private var reapAt: Duration?

    init(arguments: [String]) throws(SystemError) {
        self.arguments = arguments
        loop = try EventLoop()
        alarm = try Alarm(on: loop)
        store = try MemoryStore()
    }

    func run() throws(SystemError) -> Never {
        Children.adoptOrphans()
        let signals = try Signals.deliver(from: Signals.intercept(), on: loop) { [unowned self] signal in
            switch signal {
            case .childEnded: childEnded()
            case .terminate: Process.exit(0)
            // SIGHUP is ignored, because it may only mean that the keeper's terminal has closed.
            case .reload: break
            }
        }
        while true {
            doWhatIsDue(at: Clocks.sinceBoot)
            alarm.set(to: [startAt, letGoAt, daemon?.isServing == true ? reapAt : nil].compactMap { $0 }.min())
            withExtendedLifetime(signals) { loop.turn() }
        }
    }

    private func doWhatIsDue(at now: Duration) {
        func isDue(_ time: Duration?) -> Bool { time.map { $0 <= now } ?? false }
        if isDue(letGoAt) { (letGoAt, connection, sleepDelay) = (nil, nil, nil) }
        if isDue(reapAt), daemon?.isServing == true {
            reapAt = nil
            while let child = Children.reapOne() {
                if child.pid == daemon?.pid { daemonEnded(status: child.status) }
            }
        }
        guard isDue(startAt) else { return }
        if lifeline?.hasEnded(waiting: false) == true { Process.exit(0) }
        startAt = nil
        do { try startDaemon() } catch { retryLater() }
    }

    private func startDaemon() throws(SystemError) {
        lifeline = lifeline ?? Lifeline()
        let sockets = try Descriptor.socketPair()
        try sockets.ours.send(descriptor: store.file.number, with: Array("\(lastDeath.nanoseconds)".utf8))
        // The name includes the start time, because a keeper on another machine may have the same pid.
        let name = "XLULL_KEEPER=\(Process.current.pid)-\(startedAt.nanoseconds)"
        // The daemon stays in the keeper's process group, so that Ctrl+C ends both.
        let pid = try Children.start(
            program, arguments: [program] + arguments, environment: [name] + Process.environment,
            handing: sockets.theirs,
            inOwnGroup: false)
        let watch = loop.watch(sockets.ours, trigger: .edge) { [unowned self] in receive() }
        daemon = Daemon(pid: pid, startedAt: Clocks.sinceBoot, socket: sockets.ours, watch: watch)
    }

    private func receive() {
        while let (descriptor, bytes) = daemon?.socket.receiveDescriptor() {
            switch bytes.first.flatMap(KeeperMessage.init) {
            case .connection: hold(descriptor, sendingAtDeath: Array(bytes.dropFirst()))
            case .sleepDelay: sleepDelay = descriptor
            case nil: break
            }
        }
    }

    private func hold(_ descriptor: Descriptor, sendingAtDeath request: [UInt8]) {
        connection = (descriptor, request)
        letGoAt = nil
        daemon?.isServing = true
        hasServed = true
        reapAt = reapAt.map { _ in Clocks.sinceBoot + Self.zombieTime }
    }

    private func childEnded() {
        reapAt = Clocks.sinceBoot + Self.zombieTime
        if let pid = daemon?.pid, let child = Children.reapOne(pid) { daemonEnded(status: child.status) }
    }

    private func daemonEnded(status: Int) {
        receive()
        guard let dead = daemon.take() else { return }
        let now = Clocks.sinceBoot
        if status == 0 || lifeline?.hasEnded(waiting: status == 1) == true { Process.exit(0) }
        // If no daemon has served yet, the flags were bad or were a client's request, or the display cannot be used.
        // The keeper then exits too, unless a signal ended the daemon or the X server may still be starting.
        let mayBeEarly = status > 128 || (status == 1 && now - startedAt < Self.startingTime)
        guard hasServed || mayBeEarly else {
            if Self.notRunnableStatuses.contains(status) { Output.error.offer("xlull-start: cannot run \(program)\n") }
            Process.exit(Int32(status))
        }
        guard hasServed || status > 128 else {
            startAt = now + Self.startingTime / 3
            return
        }

        let wasHealthy = dead.isServing && (now - dead.startedAt >= Self.healthyLifetime || status == Self.killedStatus)
        if wasHealthy { (troubleSince, startAt) = (nil, now) } else { retryLater() }
        let isHopeless = troubleSince.map { now - $0 >= Self.longestTrouble } ?? false
        if isHopeless, status > 128 { store.clear() }
        // The hold time also restarts when a successor is killed during its start, so the next one has the full time.
        guard dead.isServing || status > 128, let connection else { return }
        letGoAt = isHopeless ? now : now + Self.holdTime
        guard dead.isServing else { return }
        lastDeath = now
        _ = try? connection.descriptor.send(connection.bytes)
    }

    /// Schedules the next start. The longer the daemons have been failing, the longer the wait.
    private func retryLater() {
        let now = Clocks.sinceBoot
        let since = troubleSince ?? now
        troubleSince = since
        startAt = now + min(max((now - since) / 16, Self.retryDelays.lowerBound), Self.retryDelays.upperBound)
    }
}
