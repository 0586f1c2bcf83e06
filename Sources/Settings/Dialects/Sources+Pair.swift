import IdleCore

/// Many run xautolock for the timeout and xss-lock for sleep. With both renamed, the two lines make one daemon.
extension Sources {
    var imitated: [ImitatedProgram] {
        flags.filter { $0.key == "like" }.compactMap { ImitatedProgram(rawValue: $0.words[0]) }
    }

    /// Whose line this may be. One with a locker after `--` and no timeout has no flag to show that it is xss-lock's.
    var halfOfPair: ImitatedProgram? {
        let isBare = !program.isEmpty && !flags.contains { $0.key == "timeout" }
        return imitated.first ?? (isBare ? .xssLock : nil)
    }

    /// The flags of xss-lock's own, as xlull's.
    private static let xssLocksKeys = ["like", "timeout", "notifier", "session", "on-sleep"]

    private func value(of key: String) -> String? {
        flags.last { $0.key == key }?.words.first
    }

    /// What to lay over this line, so that it works as one with the other. Nil if they are no pair. If this line
    /// `isGuarded`, as by `-secure`, the other must not be a way to change it.
    func pairing(with other: Sources, over files: Configuration, isGuarded: Bool) -> Sources? {
        guard let mine = halfOfPair, let theirs = other.halfOfPair, mine != theirs else { return nil }
        // With no flag of xss-lock's, this line counts by itself, and xautolock's would put its own time in that place.
        if isGuarded, imitated.isEmpty { return nil }
        // This line's own would count twice.
        var own = self
        own.flags.removeAll { Setting.named($0.key)?.value.form.isRepeatable == true }
        let xautolock = mine == .xautolock ? own : other
        var xssLock = mine == .xautolock ? other : own
        func given(_ key: String, _ value: String) -> Assignment { Assignment(key: key, words: [value]) }
        var ways = [
            given("on-sleep", "lock"), given("on-xset", xssLock.value(of: "timeout") == "off" ? "ignore" : "timeout"),
            given("xset-notifier", xssLock.value(of: "notifier") ?? ""),
        ]
        if imitated.isEmpty || other.imitated.isEmpty { ways.append(given("like", ImitatedProgram.xssLock.rawValue)) }
        if isGuarded, mine == .xautolock {
            xssLock.flags.removeAll { !Self.xssLocksKeys.contains($0.key) }
            let locker = xautolock.value(of: "locker") ?? ""
            ways += [given("now-locker", locker), given("fallback-locker", locker)]
        }
        let timing = xautolock.flags.filter { $0.key != "on-sleep" }.map {
            $0.key == "locker" ? given("timeout-locker", $0.words[0]) : $0
        }
        let timingsDefaults = [given("timeout", files.timeoutText), given("notifier", files.notifier?.text ?? "")]
        return Sources(flags: ways + xssLock.flags + timingsDefaults + timing, program: xssLock.program)
    }
}
