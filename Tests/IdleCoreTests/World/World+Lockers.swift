@testable import IdleCore

extension World {
    /// What a lock command does.
    enum Locker: CaseIterable {
        /// Like `i3lock -n`: it maps its window, and tries for three seconds to grab the pointer and then the keyboard.
        case stays
        /// Like xsecurelock: it grabs the keyboard first, and releases the keyboard if it cannot grab the pointer.
        case keyboardFirst
        case forks
        /// A script that runs a locker whose name xlull does not know. The script exits 0 however the locker ends.
        case wrapped
        /// Like `wrapped`, but the script spends three seconds blurring the screen first.
        case slow
        /// Like `wrapped`, but the locker maps its window long before it asks for any grab.
        case slowToAsk
        /// Like `wrapped`, with a helper process that the script kills after the unlock.
        case killsHelper
        /// Like `wrapped`, with a helper process that the script leaves running.
        case leavesHelper
        /// Like `wrapped`, but the script runs on for a second after the locker has ended.
        case slowToFinish
        /// Like xtrlock: its window hides nothing, and it tries to grab only once.
        case seeThrough
        /// The command exits 0, and a resident screensaver then locks.
        case handsOver
        /// Like `stays`, but xlull cannot identify the locker's process, and its window has no class.
        case nameless
        case locksNothing, fails, crashes, missing, hangs
    }

    /// A program other than a locker that holds a grab.
    enum Obstacle: CaseIterable {
        case menu
        /// A menu that grabs only the pointer, as Chromium's menus do.
        case pointerMenu
        /// A shortcut or Alt-Tab, whose key is let go soon.
        case passing
        case heldButton
        /// A viewer that ignores Escape, and takes both grabs whenever the desk shows.
        case viewer
        /// Like rofi: it shows a popup, grabs on the root window, and closes at Escape.
        case rofi
        /// Like `rofi`, but with a name that xlull does not know.
        case launcher
        /// Like `launcher`, but with no window.
        case scrot
        /// Like `unclutter -grab`: it grabs the pointer on the root window until the pointer moves.
        case pointerHider
        /// A window manager's grab on the root window during a drag, which Escape cancels.
        case drag
        case rootGrab
        /// A game that covers the screen and ignores Escape.
        case game
    }

    // MARK: Lockers

    func start(_ locker: Locker, job: JobID) {
        display.latestLockJob = job
        switch locker {
        case .locksNothing: end(job, after: 5.ms, ProcessExit(status: 0))
        case .fails: end(job, after: 5.ms, ProcessExit(status: 1))
        case .crashes: end(job, after: 5.ms, ProcessExit(status: 139))
        case .missing: end(job, after: 1.ms, ProcessExit(status: 127))
        case .hangs: runningJobs[job] = { [unowned self] in end(job, after: 1.ms, ProcessExit(status: 143)) }
        case .handsOver:
            end(job, after: 5.ms, ProcessExit(status: 0))
            after(300.ms) { [unowned self] in lockResident() }
        default:
            var isCancelled = false
            runningJobs[job] = { [unowned self] in
                isCancelled = true
                end(job, after: 1.ms, ProcessExit(status: 143))
            }
            after(locker == .slow ? 3.s : 20.ms) { [unowned self] in if !isCancelled { launch(locker, job: job) } }
        }
    }

    /// Starts a locker as the user would, with no help from xlull.
    func startLockerByHand(_ locker: Locker = .stays) {
        launch(locker, job: nil)
        deliver()
    }

    private func launch(_ locker: Locker, job: JobID?) {
        let isWrapped = [.wrapped, .slow, .slowToAsk, .killsHelper, .leavesHelper, .slowToFinish].contains(locker)
        let program = display.connect(isWrapped ? "mylock" : "i3lock", job: job, isLocker: true)
        program.grabsRoot = true
        program.isNameless = locker == .nameless
        program.onSignal = { [unowned self, unowned program] status in
            guard display.isConnected(program) else { return }
            let hasForked = program.pid != program.connectedPid
            display.disconnect(program)
            processEnded(program.pid, status: status, isChild: job != nil && !isWrapped)
            guard let job else { return }
            guard isWrapped else { return end(job, after: .zero, ProcessExit(status: status, isLeader: !hasForked)) }
            let hasHelper = locker == .killsHelper || locker == .leavesHelper
            end(job, after: locker == .slowToFinish ? 1.s : 5.ms, ProcessExit(status: 0, othersRemain: hasHelper))
            if locker == .killsHelper { end(job, after: 6.ms, ProcessExit(status: 137, isLeader: false)) }
        }
        if let job { runningJobs[job] = { [unowned self] in signal(program, status: 143) } }
        if locker == .seeThrough { display.map(program, area: 1, fill: .inputOnly) }
        if locker != .seeThrough, locker != .keyboardFirst { display.map(program) }
        let tries: [Locker: Int] = [.seeThrough: 1, .keyboardFirst: 11]
        after(locker == .slowToAsk ? 1500.ms : 1.ms) { [unowned self] in
            askForGrabs(program, as: locker, triesLeft: tries[locker] ?? 30)
        }
    }

    private func askForGrabs(_ program: Program, as locker: Locker, triesLeft: Int) {
        guard display.isConnected(program) else { return }
        let order: [Devices] = locker == .keyboardFirst ? [.keyboard, .pointer] : [.pointer, .keyboard]
        guard order.allSatisfy({ display.grab($0, for: program) }) else {
            if locker == .keyboardFirst { display.ungrab(program) }
            guard triesLeft > 1 else { return program.onSignal(1) }
            return after(100.ms) { [unowned self] in askForGrabs(program, as: locker, triesLeft: triesLeft - 1) }
        }
        if locker == .keyboardFirst { display.map(program) }
        guard locker == .forks else { return }
        after(5.ms) { [unowned self] in
            guard display.isConnected(program) else { return }
            program.pid = display.newPid()
            processEnded(program.connectedPid, status: 0, isChild: program.job != nil)
            if let job = program.job { post(.processEnded(job, ProcessExit(status: 0, othersRemain: true))) }
        }
    }

    /// Makes a resident xscreensaver lock. If `isLocked` is false, xscreensaver only blanks the screen.
    func lockResident(isLocked: Bool = true, triesLeft: Int = 20) {
        let saver =
            display.programs.first { $0.name == "xscreensaver" } ?? display.connect("xscreensaver", isLocker: true)
        saver.grabsRoot = true
        saver.onSignal = { [unowned self, unowned saver] status in
            display.isXScreenSaverLocked = false
            display.ungrab(saver)
            display.unmap(saver)
            guard status != 0 else { return }
            display.disconnect(saver)
            processEnded(saver.pid, status: status, isChild: false)
        }
        saver.onEscape = { [unowned self, unowned saver] in
            if display.isXScreenSaverLocked == false { saver.onSignal(0) }
        }
        guard display.grab(.keyboard, for: saver), display.grab(.pointer, for: saver) else {
            display.ungrab(saver)
            if triesLeft > 1 { after(100.ms) { [unowned self] in lockResident(triesLeft: triesLeft - 1) } }
            return
        }
        display.map(saver)
        display.isXScreenSaverLocked = isLocked
    }

    func signal(_ program: Program, status: Int) {
        after(1.ms) { [unowned self] in if display.isConnected(program) { program.onSignal(status) } }
    }

    /// Ends the lock screen, as its owner or a signal would.
    func unlock(status: Int = 0) {
        guard let locker = display.holdingLocker else { return }
        locker.onSignal(status)
        deliver()
        wait(.zero)
    }

    // MARK: Obstacles

    @discardableResult
    func obstruct(with obstacle: Obstacle) -> Program {
        let program = display.connect("\(obstacle)")
        let close = { [unowned self, unowned program] in display.disconnect(program) }
        program.grabsRoot = [.passing, .rofi, .launcher, .scrot, .pointerHider, .drag, .rootGrab].contains(obstacle)
        if obstacle == .game { display.map(program) }
        if obstacle == .menu || obstacle == .pointerMenu { display.map(program, area: 10, role: .menu) }
        if obstacle == .rofi || obstacle == .launcher { display.map(program, area: 10) }
        if [.menu, .rofi, .launcher, .scrot, .drag].contains(obstacle) { program.onEscape = close }
        if obstacle == .pointerHider { program.onMotion = close }
        display.isButtonDown = obstacle == .heldButton || obstacle == .drag
        if obstacle == .passing {
            display.isKeyDown = true
            after(200.ms) { [unowned self] in
                display.isKeyDown = false
                display.disconnect(program)
            }
        }
        if obstacle == .viewer { viewers.append(program) }
        let gotPointer = display.grab(.pointer, for: program)
        if gotPointer, ![.pointerMenu, .heldButton, .pointerHider].contains(obstacle) {
            display.grab(.keyboard, for: program)
        }
        if !gotPointer, obstacle != .viewer { display.disconnect(program) }
        deliver()
        return program
    }

    func removeObstacles() {
        for program in display.programs where !program.isLocker && program !== desktop?.program {
            display.disconnect(program)
        }
        viewers = []
        deliver()
    }

    /// Lets a viewer take both grabs if they are free and the desk shows. A viewer always does so before xlull can
    /// react.
    func letViewersGrab() {
        guard let viewer = viewers.first, display.keyboard == nil, display.pointer == nil else { return }
        guard display.showsDesk || display.shield?.isSeeThrough == true else { return }
        for device in [Devices.keyboard, .pointer] { display.grab(device, for: viewer) }
    }
}

extension World {
    /// Returns a world that has this locker and one protected window, whose id is 10.
    static func with(_ locker: Locker, hasRecord: Bool = true, _ configure: (inout Configuration) -> Void = { _ in })
        -> World
    {
        let world = World(windows: [.make(10)], hasRecord: hasRecord) {
            $0.rules = [.emr()]
            configure(&$0)
        }
        world.locker = locker
        return world
    }

    /// Starts the desktop screensaver that has this name in `LockerCatalog`.
    @discardableResult
    func startDesktop(_ name: String = "mate-screensaver") -> FakeDesktop? {
        desktop = LockerCatalog.profile(named: name).map { FakeDesktop($0, in: self) }
        desktop?.start()
        deliver()
        return desktop
    }
}

extension World.Locker {
    /// Lock commands that do lock the screen.
    static let working: [World.Locker] = [
        .stays, .keyboardFirst, .forks, .wrapped, .slow, .slowToAsk, .killsHelper, .leavesHelper, .seeThrough,
        .handsOver,
    ]
}
