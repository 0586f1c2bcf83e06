/// Has each new window of a screensaver that can stall drawn once more. `StalledFrames` says why.
struct Redraws {
    /// The screensaver's windows, as of the last probe.
    private var seen: [WindowID] = []

    mutating func order(for locker: Locker?, in scene: Scene, _ context: inout EventContext) {
        guard let locker, locker.has(.stallsAtFirstFrame) else { return }
        let windows = scene.visibleWindows.filter(locker.owns).map { $0.id }
        if !windows.allSatisfy(seen.contains) { context.desktop(.redraw(windows)) }
        seen = windows
    }
}
