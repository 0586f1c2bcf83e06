/// Why the shield is up, and where it belongs among the windows.
struct Shield {
    enum Purpose: String, NoteValue {
        /// A grab is being freed, and its holder must not get the pointer or the focus back.
        case grabFreeing
        /// The machine had to go to sleep before a lock was proven.
        case sleep
        /// The shield hides the desk under a proven lock, and from a locker's crash until the next lock.
        case guarding
        /// The shield only blocks keys, under a lock that shows the desk on purpose.
        case guardingKeysOnly
        case failedClosed
    }

    private(set) var purpose: Purpose?
    /// The shield's placement, as worked out from the last probe.
    private var plan = ShieldPlan()
    private var isOrdered = true
    private var holdsGrabsUntil: Instant?
    /// The windows that the shield's placement depends on, wherever they are stacked.
    private(set) var watched: [WindowID] = []

    var isUp: Bool { purpose != nil }
    var hidesDesk: Bool { isUp && purpose != .guardingKeysOnly }

    /// True while the shield holds grabs that have just been freed, so that their last holder cannot take them back.
    func holdsFreedGrabs(at now: Instant) -> Bool {
        holdsGrabsUntil.map { now < $0 } ?? false
    }

    /// Sets the shield's purpose. With nil, the next `order` takes the shield down.
    mutating func use(for new: Purpose?) {
        isOrdered = isOrdered && new == purpose
        purpose = new
    }

    /// Works out the shield's placement from a probe. `locker` is the locker of the proven lock, if there is one.
    mutating func place(in scene: Scene, under locker: Locker?) {
        let belongsToLocker = { (window: TopLevelWindow) in locker?.owns(window) ?? scene.belongsToLocker(window) }
        let windows = scene.probe.screens.flatMap { $0.windows }
        plan.under = scene.probe.screens.map { Self.neighbour(on: $0, in: scene, under: locker) }
        // The shield leaves the focus alone if a locker's window has it, because a toolkit's password field may need
        // it. The same goes for a locker with no override-redirect window: the window manager manages its window, which
        // cannot be told from the desk's windows.
        let hasWindow = locker == nil || windows.contains(where: belongsToLocker)
        plan.takesFocus = hasWindow && !windows.contains { $0.hasFocus && belongsToLocker($0) }
        plan.raised = scene.probe.screens.flatMap { Self.overtaken(on: $0, of: locker, in: scene) }
        let notifications = scene.probe.screens.flatMap { Self.notifications(on: $0, over: locker) }
        plan.coveredNotifications = scene.configuration.showNotifications ? [] : notifications.map { $0.id }
        watched = (windows.filter(belongsToLocker) + notifications).map { $0.id }
        isOrdered = isOrdered && !isUp
    }

    mutating func order(_ context: inout EventContext) {
        guard !isOrdered else { return }
        isOrdered = true
        plan.isSeeThrough = purpose == .guardingKeysOnly
        plan.holdsGrabs = purpose == .failedClosed || holdsFreedGrabs(at: context.now)
        context.desktop(.shield(isUp ? plan : nil))
    }

    /// Carries out a step that frees a grab. Returns true if the step fakes input.
    mutating func take(_ step: GrabFreeing.Step, in scene: Scene, _ context: inout EventContext) -> Bool {
        switch step {
        case .wait:
            return false
        case .findLaunchers:
            context.order(.findProcesses(named: KnownLaunchers.windowless))
            return false
        case .interruptManager(let frame):
            context.desktop(.interruptManager(frame: frame))
            return false
        case .remapPopups(let windows):
            context.desktop(.breakGrabs(scene.obstacles, trying: windows))
            return false
        case .remapWindows(let windows, let hold):
            raise(in: scene, &context)
            context.desktop(.breakGrabs(scene.obstacles, trying: windows))
            holdsGrabsUntil = context.now + hold
            return false
        case .nudgePointer, .sendEscape:
            // The shield goes up first, so that it receives the fake input if the grab ends at this very moment.
            raise(in: scene, &context)
            context.desktop(step == .sendEscape ? .sendEscape : .nudgePointer)
            return true
        }
    }

    private mutating func raise(in scene: Scene, _ context: inout EventContext) {
        if !hidesDesk { use(for: .grabFreeing) }
        place(in: scene, under: nil)
        order(&context)
    }

    /// Returns the windows to raise, lowest first, if an ordinary window has come above the lock screen. Under a
    /// compositor the locker is not told of that, and does not raise itself again.
    private static func overtaken(on screen: DisplayProbe.Screen, of locker: Locker?, in scene: Scene) -> [WindowID] {
        guard let lockScreen = screen.lowestIndex(of: locker) else { return [] }
        let top = screen.windows[...lockScreen].filter { $0.isViewable && $0.area > 0 }
        let isFocusLockers = scene.probe.focusClient == locker?.client.id
        let isOvertaken = top.contains { $0.overrideRedirect == nil && !($0.hasFocus && isFocusLockers) }
        return isOvertaken ? top.filter { $0.overrideRedirect != nil }.reversed().map { $0.id } : []
    }

    /// Returns the notifications on a screen. Not every notification declares its window type, so any popup above the
    /// lock screen counts, unless xlull started its program.
    private static func notifications(on screen: DisplayProbe.Screen, over locker: Locker?) -> [TopLevelWindow] {
        let lockScreen = screen.lowestIndex(of: locker)
        return screen.windows.enumerated().filter { index, window in
            guard let details = window.overrideRedirect, locker?.owns(window) != true else { return false }
            if details.role == .notification { return true }
            let isXlullsDoing = details.role == .overlay || details.client.job != nil
            // A window that fills the screen does not count, because a cover on it would hide the password field.
            let isPopup = details.fill != .inputOnly && !screen.isCovered(by: [window])
            guard let lockScreen, index < lockScreen else { return false }
            return isPopup && !isXlullsDoing
        }.map { $0.element }
    }

    /// Returns the window that the shield goes directly under, or nil to put the shield on top. That window is the lock
    /// screen. If there is none, the shield goes above everything except xlull's own overlays and windows that may
    /// become a lock screen.
    private static func neighbour(on screen: DisplayProbe.Screen, in scene: Scene, under locker: Locker?) -> WindowID? {
        if let lockScreen = screen.lowestIndex(of: locker) { return screen.windows[lockScreen].id }
        let isKeyboardGrabbed = scene.probe.grabbed.contains(.keyboard)
        let spared = screen.windows.filter { $0.isViewable && $0.overrideRedirect?.fill != .inputOnly }.prefix {
            window in
            let isXlullsOrLockers = window.overrideRedirect?.role == .overlay || scene.belongsToLocker(window)
            return isXlullsOrLockers || (isKeyboardGrabbed && scene.mayBeLockScreen(window, on: screen))
        }
        return spared.last?.id
    }
}

extension DisplayProbe.Screen {
    /// Returns the index of the lowest window of the locker's lock screen. A locker may have a window for each monitor.
    fileprivate func lowestIndex(of locker: Locker?) -> Int? {
        windows.lastIndex { locker?.owns($0) == true && isMonitorSized($0) }
    }
}
