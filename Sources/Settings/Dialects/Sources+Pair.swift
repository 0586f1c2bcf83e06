import IdleCore

/// Many run xautolock for the timeout and xss-lock for sleep. With both renamed, the two lines make one daemon.
extension Sources {
    var manners: [Manner] { flags.filter { $0.key == "like" }.compactMap { Manner(rawValue: $0.words[0]) } }

    /// Whose line this may be. One with a locker after `--` and no timeout has no flag to show that it is xss-lock's.
    var halfOfPair: Manner? {
        let isBare = !program.isEmpty && !flags.contains { $0.key == "timeout" }
        return manners.first ?? (isBare ? .xssLock : nil)
    }

    /// What to lay over this line, so that it works as one with the other. Nil if they are no pair.
    func pairing(with other: Sources, over files: Configuration) -> Sources? {
        guard let mine = halfOfPair, let theirs = other.halfOfPair, mine != theirs else { return nil }
        // This line's own would count twice.
        var own = self
        own.flags.removeAll { Setting.named($0.key)?.value.form.isRepeatable == true }
        let (xautolock, xssLock) = mine == .xautolock ? (own, other) : (other, own)
        func given(_ key: String, _ value: String) -> Assignment { Assignment(key: key, words: [value]) }
        let timing = xautolock.flags.filter { $0.key != "on-sleep" }.map {
            $0.key == "locker" ? given("timeout-locker", $0.words[0]) : $0
        }
        let hasBareLine = manners.isEmpty || other.manners.isEmpty
        let xssLocksWays = [given("on-sleep", "lock")] + (hasBareLine ? [given("like", Manner.xssLock.rawValue)] : [])
        let timingsDefaults = [given("timeout", files.timeoutText), given("notifier", files.notifier?.text ?? "")]
        return Sources(flags: xssLocksWays + xssLock.flags + timingsDefaults + timing, program: xssLock.program)
    }
}
