/// Why the shield is up, and where it belongs among the windows.
struct Shield {
    enum Purpose: String, NoteValue {
        /// A program whose grab is broken must not get the pointer or the focus back.
        case grabFreeing
        /// Sleep could wait no longer.
        case sleep
        /// Under a proven lock, and from its crash until the next.
        case guarding
        /// Under a lock that shows the desk on purpose.
        case guardingKeysOnly
        case failedClosed
    }

    private(set) var purpose: Purpose?
    /// As the last probe would have it.
    private var plan = ShieldPlan()
    private var isOrdered = true
    private var holdsGrabsUntil: Instant?
    /// The windows that its place depends on, wherever they are stacked.
    private(set) var watched: [WindowID] = []

    var isUp: Bool { purpose != nil }
    var hidesDesk: Bool { isUp && purpose != .guardingKeysOnly }

    /// True while it keeps the grabs that have just been freed from their last holder.
    func holdsFreedGrabs(at now: Instant) -> Bool {
        holdsGrabsUntil.map { now < $0 } ?? false
    }

    /// With nil it goes.
    mutating func use(for new: Purpose?) {
        isOrdered = isOrdered && new == purpose
        purpose = new
    }

    /// `locker` is that of a proven lock.
    mutating func place(in scene: Scene, under locker: Locker?) {
        let isLockers = { (window: TopLevelWindow) in locker?.owns(window) ?? scene.isLockers(window) }
        let windows = scene.probe.screens.flatMap { $0.windows }
        plan.under = scene.probe.screens.map { Self.neighbour(on: $0, in: scene, under: locker) }
        // A toolkit's password field may need the focus that its locker has given it.
        // So may that of a locker whose window the window manager has, which cannot be told from the desk's.
        let hasWindow = locker == nil || windows.contains(where: isLockers)
        plan.takesFocus = hasWindow && !windows.contains { $0.hasFocus && isLockers($0) }
        plan.raised = scene.probe.screens.flatMap { Self.overtaken(on: $0, of: locker, in: scene) }
        let notifications = scene.probe.screens.flatMap { Self.notifications(on: $0, over: locker) }
        plan.coveredNotifications = scene.configuration.showNotifications ? [] : notifications.map { $0.id }
        watched = (windows.filter(isLockers) + notifications).map { $0.id }
        isOrdered = isOrdered && !isUp
    }

    mutating func order(_ context: inout EventContext) {
        guard !isOrdered else { return }
        isOrdered = true
        plan.isSeeThrough = purpose == .guardingKeysOnly
        plan.holdsGrabs = purpose == .failedClosed || holdsFreedGrabs(at: context.now)
        context.desktop(.shield(isUp ? plan : nil))
    }

    /// Carries out a step that clears the way. Returns whether the step fakes input.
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
            // If the grab ends just now, the input goes to the shield.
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

    /// Under a compositor a locker is not told that an ordinary window has come above it, and does not rise again.
    private static func overtaken(on screen: DisplayProbe.Screen, of locker: Locker?, in scene: Scene) -> [WindowID] {
        guard let lockScreen = screen.lowestIndex(of: locker) else { return [] }
        let top = screen.windows[...lockScreen].filter { $0.isViewable && $0.area > 0 }
        let isFocusLockers = scene.probe.focusClient == locker?.client.id
        let isOvertaken = top.contains { $0.overrideRedirect == nil && !($0.hasFocus && isFocusLockers) }
        return isOvertaken ? top.filter { $0.overrideRedirect != nil }.reversed().map { $0.id } : []
    }

    /// Not all say what they are, so whatever pops up over the lock screen counts, unless xlull had it started.
    private static func notifications(on screen: DisplayProbe.Screen, over locker: Locker?) -> [TopLevelWindow] {
        let lockScreen = screen.lowestIndex(of: locker)
        return screen.windows.enumerated().filter { index, window in
            guard let details = window.overrideRedirect, locker?.owns(window) != true else { return false }
            if details.role == .notification { return true }
            let isXlullsDoing = details.role == .overlay || details.client.job != nil
            // A cover on what fills the screen would hide the password field.
            let isPopup = details.fill != .inputOnly && !screen.isCovered(by: [window])
            guard let lockScreen, index < lockScreen else { return false }
            return isPopup && !isXlullsDoing
        }.map { $0.element }
    }

    /// Under the lock screen, or where there is none, above all but xlull's own text and what may become one.
    private static func neighbour(on screen: DisplayProbe.Screen, in scene: Scene, under locker: Locker?) -> WindowID? {
        if let lockScreen = screen.lowestIndex(of: locker) { return screen.windows[lockScreen].id }
        let isKeyboardGrabbed = scene.probe.grabbed.contains(.keyboard)
        let spared = screen.windows.filter { $0.isViewable && $0.overrideRedirect?.fill != .inputOnly }.prefix {
            window in
            let isXlullsOrLockers = window.overrideRedirect?.role == .overlay || scene.isLockers(window)
            return isXlullsOrLockers || (isKeyboardGrabbed && scene.mayBeLockScreen(window, on: screen))
        }
        return spared.last?.id
    }
}

extension DisplayProbe.Screen {
    /// Where a locker's lock screen is among the windows. It may have one for each monitor.
    fileprivate func lowestIndex(of locker: Locker?) -> Int? {
        windows.lastIndex { locker?.owns($0) == true && isMonitorSized($0) }
    }
}
