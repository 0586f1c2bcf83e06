/// `action = close`, which closes once for each absence: a kiosk starts its browser again as soon as that has ended.
struct CloseAction {
    /// When the first window was asked to close, of those since the last input.
    private var beganAt: Instant?

    /// For a window that has just been cleared.
    mutating func closeIfDue(_ window: TrackedWindow, _ context: inout EventContext) {
        // A sealed window's cover is the only way to the login or the unlock.
        guard window.rules.closes, window.clearing != .sealed else { return }
        let isSameAbsence = beganAt.map { context.now - context.idle < $0 } ?? false
        let hasOpenedSince = beganAt.map { window.lastUse > $0 } ?? false
        let isClearedOnOpening = window.lastUse == context.now
        if hasOpenedSince, isSameAbsence || isClearedOnOpening { return }
        if !isSameAbsence { beganAt = context.now }
        context.windows(.askToClose(window.info.id))
    }
}
