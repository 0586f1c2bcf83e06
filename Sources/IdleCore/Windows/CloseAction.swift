/// Carries out `action = close`, once for each absence. A kiosk restarts its browser as soon as the browser exits, and
/// the new window must not be closed too.
struct CloseAction {
    /// The time of the first request to close a window, in the latest absence that had such a request.
    private var beganAt: Instant?

    /// Asks a window that has just been cleared to close, if its rules call for that.
    mutating func closeIfDue(_ window: TrackedWindow, _ context: inout EventContext) {
        // A sealed window stays open, because its cover is the only way to reach the login or the unlock.
        guard window.rules.closes, window.clearing != .sealed else { return }
        let isSameAbsence = beganAt.map { context.now - context.idle < $0 } ?? false
        let hasOpenedSince = beganAt.map { window.lastUse > $0 } ?? false
        let isClearedOnOpening = window.lastUse == context.now
        if hasOpenedSince, isSameAbsence || isClearedOnOpening { return }
        if !isSameAbsence { beganAt = context.now }
        context.windows(.askToClose(window.info.id))
    }
}
