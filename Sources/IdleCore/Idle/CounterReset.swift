/// Software has reset the idle counter, which does not say who that was.
///
/// A player does so on purpose. But the server also does when the last `XScreenSaverSuspend` is let go, and Chromium
/// lets go after every song and every chime.
struct CounterReset {
    let at: Instant
    /// The last time that a program asked for a reset or moved the pointer, since the reset before this one.
    let onPurposeAt: Instant?

    /// The server's notice of a reset comes within this time of the reset.
    private static let slack: Duration = .milliseconds(500)

    /// Whether it matters who is on the display. `hearsBus`: Chromium has another way to tell of a film.
    func isInDoubt(under configuration: Configuration, hearsBus: Bool) -> Bool {
        let isOnPurpose = onPurposeAt.map { $0 + Self.slack >= at } ?? false
        let mayBeForSound = hearsBus && !configuration.notWhenAudio && !isOnPurpose
        return configuration.heedsInhibitors && (mayBeForSound || !configuration.ignoredInhibitors.isEmpty)
    }

    /// The moment from which it postpones the timeout, if it does.
    func moment(given suspects: ResetSuspects, under configuration: Configuration, hearsBus: Bool) -> Instant? {
        // mpv and others both hold a suspension and reset the counter.
        let suspensions = suspects.saverSuspenders.map { $0.suspension(hearsBus: hearsBus) }
        if suspensions.contains(where: configuration.ignores) { return nil }
        let possible = suspects.chromiums.map { $0.suspension(hearsBus: hearsBus) }
        return possible.allSatisfy(configuration.heeds) ? at : onPurposeAt
    }
}
