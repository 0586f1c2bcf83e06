/// Decides when to end the grabs of windows that have just been covered. A grab would take keys and clicks
/// past the cover. X does not say who holds a grab, so the windows are left alone if the grab clearly
/// belongs to another program.
struct CoverGuard {
    private var suspects: Set<WindowID> = []
    private var coveredAt: Instant?
    /// When the display is to be probed.
    private(set) var deadline: Instant?

    mutating func windowsCovered(_ windows: [WindowID], at now: Instant) {
        guard !windows.isEmpty else { return }
        suspects.formUnion(windows)
        coveredAt = coveredAt ?? now
        deadline = now
    }

    /// Returns whether a probe is due.
    mutating func advance(to now: Instant) -> Bool {
        guard now.hasReached(deadline) else { return false }
        deadline = now + LockTiming.slowPoll
        return true
    }

    mutating func probed(_ scene: Scene, isLocked: Bool, plan: CoverPlan, _ context: inout EventContext) {
        guard let coveredAt else { return }
        let isAnothers = isLocked || scene.showsLauncher || scene.lockScreen != nil || scene.mayHaveLockedUnnamed
        guard !scene.probe.grabbed.isEmpty, !isAnothers else {
            self = CoverGuard()
            return
        }
        // Window managers such as dwm forget a remapped window's tags. Under those, a window is remapped only if the
        // keyboard is grabbed and no open menu is a more likely holder of the grab.
        let fragile = scene.visibleWindows.filter { scene.isFragile($0) && suspects.contains($0.id) }
        let isUnexplained =
            scene.probe.grabbed.contains(.keyboard) && !scene.popups.contains { $0.overrideRedirect?.role == .menu }
        let likely = fragile.filter { ($0.isActive || $0.mayHoldKeyboard) && isUnexplained }.map { $0.id }
        let isRecent = max(context.idle, context.now - coveredAt) < LockTiming.longShortcut
        if !likely.isEmpty, scene.probe.isKeyDown, isRecent { return }
        let windows = suspects.subtracting(fragile.map { $0.id }).union(likely).filter(plan.covers)
        if !windows.isEmpty { context.windows(.endGrabs(windows.sorted())) }
        self = CoverGuard()
    }
}
