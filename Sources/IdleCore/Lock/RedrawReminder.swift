/// Keeps Cinnamon's lock screen from stalling before it has hidden the desk.
///
/// The lock screen's first frame is see-through, and GTK draws no further frame until the compositor has acknowledged
/// that one. On a busy machine the compositor can miss the frame's end: it reads the window's frame counter first, and
/// starts to watch the counter only afterwards. Each then waits for the other, and the screen shows the desk until the
/// unlock. So xlull asks for another frame, whose end the compositor does see.
///
/// Nothing tells when the compositor has started to watch, so the reminder is repeated at growing intervals.
struct RedrawReminder {
    private var windows: Set<WindowID> = []
    /// When the newest of `windows` was first seen.
    private var shownAt: Instant?

    /// Reminds the lock screen's windows, if `locker` is one that can stall.
    mutating func remind(_ locker: Locker?, in scene: Scene, _ context: inout EventContext) {
        guard let locker, locker.has(.stallsAtFirstFrame) else { return }
        let shown = scene.visibleWindows.filter(locker.owns).map { $0.id }
        if !windows.isSuperset(of: shown) { shownAt = context.now }
        windows = Set(shown)
        for window in shown { context.desktop(.askForFrame(of: window)) }
    }

    /// Returns when the next reminder is due, or nil if the windows have had their last one.
    func next(after now: Instant) -> Instant? {
        guard let shownAt, now - shownAt < LockTiming.redrawReminders else { return nil }
        return now + max(now - shownAt, LockTiming.slowPoll)
    }
}
