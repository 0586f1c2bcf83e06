/// Chooses how to free the grabs that keep one try's locker out. It tries the gentlest means first.
struct GrabFreeing {
    enum Step: Equatable {
        /// A later probe may show the grab gone, or call for another step.
        case wait
        /// This step needs no shield.
        case remapPopups([WindowID])
        /// After the remap the shield holds the grabs for `holding`, so that their last holder cannot take them back.
        case remapWindows([WindowID], holding: Duration)
        case nudgePointer
        case interruptManager(frame: WindowID)
        /// Searches for launchers that show no window. The answer arrives through `processesFound`.
        case findLaunchers
        case sendEscape
    }

    /// The ways to free a grab, in the order in which they are tried. Fragile windows (see `Scene.isFragile`) come
    /// late, so that they are left alone while a pointer hider or a launcher may be what holds the grab.
    private enum Means: CaseIterable {
        case popups, windows, nudge, escapeToLauncher, manager, managerAfterSwitcher, fragileWindows, search, escape
    }

    /// The most rounds of remapping in one try. Without a limit, xlull would fight a program that always takes its grab
    /// back for as long as the locker waits.
    private static let remapLimit = 6
    /// The most windows to remap in one step. Each costs a round trip, during which all other X clients wait.
    private static let candidateLimit = 256

    /// For each means that has been tried, the grabs that it failed to free.
    private var survivors: [Means: Devices] = [:]
    private var remapCount = 0
    private var hasRemappedPopups = false
    private var hasSentEscape = false
    private var isLauncherRunning = false
    private var shownAtInterruption: Set<WindowID> = []
    private var nextStepAt: Instant?
    private var underWayUntil: Instant?
    private var keyDownSince: Instant?
    private var lastSeen: (obstacles: Devices, isKeyDown: Bool)?

    /// True if, as of the last probe, the latest step might still take effect or be followed by another.
    var isUnderWay: Bool { underWayUntil != nil }

    /// Returns the next step, or nil if no grab is in the locker's way or nothing more can be done. `wanted` is the
    /// grabs that the locker needs.
    mutating func nextStep(in scene: Scene, wanting wanted: Devices, mayShield: Bool, at now: Instant) -> Step? {
        if now.hasReached(underWayUntil) { underWayUntil = nil }
        let isSteady = note(scene)
        let held = scene.obstacles
        guard !held.isDisjoint(with: wanted) else { return nil }
        guard isSteady, now >= nextStepAt ?? now else { return .wait }
        for means in Means.allCases where !survivors[means, default: []].isSuperset(of: held) {
            if means != .popups {
                let patience = mayShield ? LockTiming.longShortcut : LockTiming.shortcut
                if mayBeShortcut(in: scene, heldUpTo: patience, at: now) { return .wait }
                guard mayShield else { return nil }
            }
            guard let step = step(by: means, in: scene) else { continue }
            survivors[means] = held
            record(step, in: scene, at: now)
            return step
        }
        return nil
    }

    mutating func processesFound(_ found: [NamedProcess]) {
        isLauncherRunning = found.contains { KnownLaunchers.contains($0.name) }
    }

    /// Records a probe. Returns false if a new grab has appeared since the last probe, or `isKeyDown` has changed. A
    /// grab that has just changed hands may be the locker's own, which the witness has not reported yet.
    private mutating func note(_ scene: Scene) -> Bool {
        let seen = (obstacles: scene.obstacles, isKeyDown: scene.probe.isKeyDown)
        defer { lastSeen = seen }
        survivors = survivors.mapValues { $0.intersection(seen.obstacles) }
        return lastSeen.map { $0.obstacles.isSuperset(of: seen.obstacles) && $0.isKeyDown == seen.isKeyDown } ?? true
    }

    /// True if the keyboard grab may be a shortcut's, and is still worth waiting out. A shortcut grabs the keyboard on
    /// the root window for as long as its key is down, and only waiting frees that grab.
    private mutating func mayBeShortcut(in scene: Scene, heldUpTo patience: Duration, at now: Instant) -> Bool {
        guard scene.obstacles.contains(.keyboard), scene.probe.isKeyDown else { return false }
        let since = keyDownSince ?? now
        keyDownSince = since
        return now - since < patience
    }

    private func step(by means: Means, in scene: Scene) -> Step? {
        switch means {
        case .popups:
            // A toolkit may hold its menu's grab on another window that does not show, so the other override-redirect
            // windows of the popups' clients are remapped too.
            let owners = Set(scene.popups.compactMap { $0.overrideRedirect?.client.id })
            let windows = Self.candidates(in: scene).filter { window in
                window.overrideRedirect.map { owners.contains($0.client.id) } ?? false
            }
            return windows.isEmpty || hasRemappedPopups ? nil : .remapPopups(windows.map { $0.id })
        case .windows, .fragileWindows:
            let candidates = Self.candidates(in: scene)
            let holder = Self.framelessHolder(among: candidates, in: scene)
            let windows = candidates.filter { (scene.isFragile($0) && $0 != holder) == (means == .fragileWindows) }
            guard !windows.isEmpty, remapCount < Self.remapLimit else { return nil }
            let hold = remapCount == 0 ? LockTiming.afterFirstRemap : LockTiming.afterRemap
            return .remapWindows(windows.map { $0.id }, holding: hold)
        case .nudge:
            let mayBeHiders = !scene.probe.isButtonDown && !scene.obstacles.contains(.keyboard)
            return mayBeHiders && remapCount < Self.remapLimit ? .nudgePointer : nil
        case .escapeToLauncher:
            return scene.showsLauncher && maySendEscape(in: scene) ? .sendEscape : nil
        case .manager:
            guard scene.obstacles.contains(.keyboard), !scene.mayShowAnothersLock else { return nil }
            let frame = Self.candidates(in: scene).first { $0.overrideRedirect == nil && !$0.isFrameless }
            let mayBeManagers = scene.managerSwitchesUnderGrab || scene.obstacles == .both
            return frame.flatMap { mayBeManagers ? .interruptManager(frame: $0.id) : nil }
        case .managerAfterSwitcher:
            // A slow xfwm4 reads the whole interruption while its switcher is still open, and so misses the part that
            // is meant for afterwards.
            let hasWindowClosed = !shownAtInterruption.isSubset(of: scene.visibleWindows.map { $0.id })
            return scene.managerSwitchesUnderGrab && hasWindowClosed ? step(by: .manager, in: scene) : nil
        case .search:
            return scene.obstacles.contains(.keyboard) ? .findLaunchers : nil
        case .escape:
            // While it drags a window, a window manager may ignore synthetic events and hear only real keys.
            let isDragging = scene.probe.isButtonDown && scene.obstacles == .both
            let mayClose = !scene.popups.isEmpty || isLauncherRunning || isDragging
            return mayClose && maySendEscape(in: scene) ? .sendEscape : nil
        }
    }

    /// True if it is safe to send Escape, which goes to whichever client holds the keyboard. Once the limit of remaps
    /// is reached, the holder may be any window.
    private func maySendEscape(in scene: Scene) -> Bool {
        guard !hasSentEscape, remapCount < Self.remapLimit, scene.obstacles.contains(.keyboard) else { return false }
        // Escape would combine with the keys that are down, and might complete a shortcut. No shortcut grabs the
        // pointer, so a launcher that holds both grabs is an exception.
        let mayJoinShortcut = scene.probe.isKeyDown && !(isLauncherRunning && scene.obstacles == .both)
        return !mayJoinShortcut && !scene.mayShowAnothersLock
    }

    private mutating func record(_ step: Step, in scene: Scene, at now: Instant) {
        underWayUntil = now + LockTiming.slowReaction
        if case .interruptManager = step { shownAtInterruption = Set(scene.visibleWindows.map { $0.id }) }
        switch step {
        case .remapPopups: hasRemappedPopups = true
        case .remapWindows: remapCount += 1
        case .nudgePointer, .interruptManager, .sendEscape: nextStepAt = now + LockTiming.reaction
        case .wait, .findLaunchers: break
        }
        if step == .sendEscape { hasSentEscape = true }
    }

    /// Returns a frameless window, which draws its own title bar, if its program was the last to be granted the
    /// keyboard. That window is remapped before the framed windows round it. Returns nil if a key or a button is down,
    /// which suggests that the window manager holds the grab.
    private static func framelessHolder(among candidates: [TopLevelWindow], in scene: Scene) -> TopLevelWindow? {
        let framed = candidates.filter { $0.overrideRedirect == nil && !$0.isFrameless }
        let mayBeOthers = scene.probe.isKeyDown || scene.probe.isButtonDown || framed.contains { $0.mayHoldKeyboard }
        return framed.isEmpty || mayBeOthers ? nil : candidates.first { $0.isFrameless && $0.mayHoldKeyboard }
    }

    /// Returns the windows that may hold the grab, since X does not say which window a grab is on. The likeliest come
    /// first, so that few others are disturbed.
    private static func candidates(in scene: Scene) -> [TopLevelWindow] {
        let lockers = Set(scene.possibleLockScreens.compactMap { $0.overrideRedirect?.client.id })
        let popups = scene.visibleWindows.filter { window in
            window.overrideRedirect.map { !lockers.contains($0.client.id) } ?? false
        }
        // Some window managers keep the windows of other workspaces mapped but off the screen, where their area is 0.
        let managed = scene.visibleWindows.filter { $0.overrideRedirect == nil && $0.area > 0 }
        let focused = managed.filter { $0.isActive }
        let pointedAt = managed.filter { !$0.isActive && $0.containsPointer }
        let others = managed.filter { !$0.isActive && !$0.containsPointer }
        let likeliest = [focused, pointedAt, others].flatMap { $0.prefix(candidateLimit / 4) }
        return popups.prefix(candidateLimit / 4) + likeliest.filter { $0.mayHoldKeyboard }
            + likeliest.filter { !$0.mayHoldKeyboard }
    }
}
