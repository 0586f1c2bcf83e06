/// Frees the grabs that keep a locker out, by the gentlest means that works.
struct ClearingTheWay {
    enum Step: Equatable {
        case sendEscape
        /// Under the shield.
        case breakGrabs(Devices, trying: [WindowID])
    }

    private enum Stage {
        case waitingForShortcut
        case waitingForMenu
        case broken(times: Int, at: Instant)
    }

    /// A grab on the root cannot be broken, and each attempt remaps every window.
    private static let breakLimit = 3
    /// Each costs a round trip, during which all other clients wait.
    private static let candidateLimit = 256

    private var stage: Stage
    private var nextStepAt: Instant

    init(at now: Instant) {
        stage = .waitingForShortcut
        nextStepAt = now + LockTiming.shortcut
    }

    /// The gentle means have had their time.
    func isReadyToBreak(at now: Instant) -> Bool {
        if case .waitingForMenu = stage { now >= nextStepAt } else { false }
    }

    var isSpent: Bool {
        if case .broken(let times, _) = stage { times >= Self.breakLimit } else { false }
    }

    /// Nil until it has broken a grab. The shield holds the grabs until then.
    var shieldReleasesAt: Instant? {
        if case .broken(_, let time) = stage { time + LockTiming.afterBreak } else { nil }
    }

    /// `breaking` is the grabs that it may break. Another may be the locker's own, which it has only just been given.
    mutating func nextStep(in scene: Scene, breaking devices: Devices, at now: Instant) -> Step? {
        guard now >= nextStepAt, !scene.obstacles.isEmpty else { return nil }
        switch stage {
        case .waitingForShortcut:
            stage = .waitingForMenu
            guard Self.mayBeMenu(scene) else { return nextStep(in: scene, breaking: devices, at: now) }
            nextStepAt = now + LockTiming.menuClosing
            return .sendEscape
        case .waitingForMenu:
            return breakGrabs(devices, in: scene, times: 1, at: now)
        case .broken(let times, _):
            return times < Self.breakLimit ? breakGrabs(devices, in: scene, times: times + 1, at: now) : nil
        }
    }

    private mutating func breakGrabs(_ devices: Devices, in scene: Scene, times: Int, at now: Instant) -> Step? {
        let held = scene.obstacles.intersection(devices)
        guard !held.isEmpty else { return nil }
        stage = .broken(times: times, at: now)
        nextStepAt = now + LockTiming.betweenBreaks
        return .breakGrabs(held, trying: Self.candidates(in: scene))
    }

    /// Under a held button, an Escape would go to the application, and might cancel somebody's work. Chromium's
    /// menus hold only the pointer too, and say what they are.
    private static func mayBeMenu(_ scene: Scene) -> Bool {
        if scene.probe.grabbed.contains(.keyboard) { return scene.obstacles.contains(.keyboard) }
        return scene.visibleWindows.contains { $0.overrideRedirect?.role == .menu }
    }

    /// X does not say which window a grab is on. The likeliest come first, so that few others are disturbed.
    private static func candidates(in scene: Scene) -> [WindowID] {
        let windows = scene.probe.screens.flatMap { screen in
            screen.windows.filter { $0.isViewable && !scene.mayBeLockScreen($0, on: screen) }
        }
        let popups = windows.filter { $0.overrideRedirect != nil }
        // Some window managers keep the windows of other workspaces mapped, beside the screen.
        let managed = windows.filter { $0.overrideRedirect == nil && $0.area > 0 }
        let focused = managed.filter { $0.hasFocus }
        let pointedAt = managed.filter { !$0.hasFocus && $0.containsPointer }
        let others = managed.filter { !$0.hasFocus && !$0.containsPointer }
        return [popups, focused, pointedAt, others].flatMap { $0.prefix(candidateLimit / 4) }.map { $0.id }
    }
}
