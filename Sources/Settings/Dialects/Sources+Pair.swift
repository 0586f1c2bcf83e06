import IdleCore

/// Many users run xautolock for the timeout and xss-lock for sleep. If both commands are renamed to xlull, the two
/// command lines are merged into one daemon.
extension Sources {
    var imitated: [ImitatedProgram] {
        flags.filter { $0.key == "like" }.compactMap { ImitatedProgram(rawValue: $0.words[0]) }
    }

    /// The program that this command line may have been written for, or nil if it cannot be half of a pair. A line with
    /// a locker after `--` and no timeout may be xss-lock's, though no flag shows it.
    var halfOfPair: ImitatedProgram? {
        let isBare = !program.isEmpty && !flags.contains { $0.key == "timeout" }
        return imitated.first ?? (isBare ? .xssLock : nil)
    }

    /// The settings that xss-lock's own flags translate to.
    private static let xssLocksKeys = ["like", "timeout", "notifier", "session", "on-sleep"]

    private func value(of key: String) -> String? {
        flags.last { $0.key == key }?.words.first
    }

    /// Returns the settings to apply over this command line so that it works as one with `other`, or nil if the two are
    /// not a pair. If this line `isGuarded`, as by `-secure`, the other line must not be a way to change it.
    func pairing(with other: Sources, over files: Configuration, isGuarded: Bool) -> Sources? {
        guard let mine = halfOfPair, let theirs = other.halfOfPair, mine != theirs else { return nil }
        // A line with no xss-lock flag uses xlull's own timeout, which the xautolock line would replace. A guarded line
        // must not allow that.
        if isGuarded, imitated.isEmpty { return nil }
        // The result is applied on top of this line, so this line's repeatable settings would be added twice.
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
