/// Decides when windows that have just been covered are made to give up their grabs, through which keys and clicks
/// would pass the covers. X does not say whose a grab is, so the windows are left alone if it is plainly another's.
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
        let grabbed = scene.probe.grabbed
        let isAnothers = isLocked || scene.showsLauncher || scene.lockScreen != nil || scene.mayHaveLockedUnnamed
        let mayBeShortcut = scene.probe.isKeyDown && context.now - coveredAt < LockTiming.longShortcut
        if grabbed.contains(.keyboard), mayBeShortcut, !isAnothers { return }
        // A pointer hider's grab is common, and a window with no frame is not remapped without a trace.
        let isWorthRemap = grabbed == .pointer ? !scene.visibleWindows.contains { $0.isFrameless } : !grabbed.isEmpty
        if isWorthRemap, !isAnothers { context.windows(.endGrabs(suspects.filter(plan.covers).sorted())) }
        self = CoverGuard()
    }
}
