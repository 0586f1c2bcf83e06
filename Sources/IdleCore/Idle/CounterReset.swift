/// A reset of the idle counter by software. The counter does not say which program caused it.
///
/// A media player resets the counter on purpose. But the server also resets it when the last `XScreenSaverSuspend` is
/// released, and Chromium releases its suspension after every song and every chime.
struct CounterReset {
    let at: Instant
    /// When a program last asked for a reset or moved the pointer. Nil if none has done so since the previous reset.
    let onPurposeAt: Instant?

    /// The server's notice of a reset comes within this time of the reset.
    private static let slack: Duration = .milliseconds(500)

    /// Returns true if the programs on the display must be known before the reset can be judged. `hearsBus` is true if
    /// xlull hears the D-Bus inhibitors with which Chromium announces a film.
    func isInDoubt(under configuration: Configuration, hearsBus: Bool) -> Bool {
        let isOnPurpose = onPurposeAt.map { $0 + Self.slack >= at } ?? false
        let mayBeForSound = hearsBus && !configuration.notWhenAudio && !isOnPurpose
        return configuration.heedsInhibitors && (mayBeForSound || !configuration.ignoredInhibitors.isEmpty)
    }

    /// Returns the moment from which the reset postpones the timeout, or nil if it does not postpone it.
    func moment(given suspects: ResetSuspects, under configuration: Configuration, hearsBus: Bool) -> Instant? {
        // mpv and other players both hold a suspension and reset the counter, so ignoring such a program must ignore
        // its resets too.
        let suspensions = suspects.saverSuspenders.map { $0.suspension(hearsBus: hearsBus) }
        if suspensions.contains(where: configuration.ignores) { return nil }
        let possible = suspects.chromiums.map { $0.suspension(hearsBus: hearsBus) }
        return possible.allSatisfy(configuration.heeds) ? at : onPurposeAt
    }
}
