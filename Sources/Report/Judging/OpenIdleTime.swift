/// Follows how long one display stands open with nobody there.
///
/// A line's idle time counts from the last input, through sleep and through a lock that has ended with no password. Those
/// times are taken off.
struct OpenIdleTime {
    /// An absence, from the last input to the last line that tells of it.
    struct Absence {
        let end: Int
        let length: Int
        /// Nil unless the absence went past it.
        let brokenLimit: Int?
    }

    private struct Reading {
        let time: Int
        let idle: Int
        let limit: Int?
        /// The limit may be passed by this much.
        let slack: Int
    }

    /// Only a machine that wakes again and again with nobody there has more in one absence.
    private static let mostPauses = 4096

    private var latest: Reading?
    private var latestOverLimit: Reading?
    /// When the machine slept or the screen was locked. They are in order, and do not overlap.
    private var pauses: [Range<Int>] = []

    mutating func leaveOut(from start: Int, to end: Int) {
        var pause = min(start, end)..<end
        while let last = pauses.last, last.upperBound >= pause.lowerBound {
            pause = min(last.lowerBound, pause.lowerBound)..<max(last.upperBound, pause.upperBound)
            pauses.removeLast()
        }
        if pauses.count == Self.mostPauses { pauses.removeFirst() }
        pauses.append(pause)
    }

    /// Returns the earlier absence, if this reading shows that there has been input since.
    mutating func read(idle: Int, at time: Int, limit: Int?, slack: Int) -> Absence? {
        let hasHadInput = latest.map { idle < $0.idle || idle < time - $0.time } ?? false
        let ended = hasHadInput ? end() : nil
        pauses.removeFirst(pauses.prefix { $0.upperBound < time - idle }.count)
        let reading = Reading(time: time, idle: idle, limit: limit, slack: slack)
        latest = reading
        if isOverLimit(reading) { latestOverLimit = reading }
        return ended
    }

    mutating func end() -> Absence? {
        defer { (latest, latestOverLimit) = (nil, nil) }
        guard let latest else { return nil }
        // A sleep may have been logged only after the reading.
        let brokenLimit = latestOverLimit.flatMap { isOverLimit($0) ? $0.limit : nil }
        return Absence(end: latest.time, length: openTime(latest), brokenLimit: brokenLimit)
    }

    private func isOverLimit(_ reading: Reading) -> Bool {
        reading.limit.map { openTime(reading) > $0 + reading.slack } ?? false
    }

    private func openTime(_ reading: Reading) -> Int {
        let absence = (reading.time - reading.idle)..<reading.time
        return pauses.reduce(reading.idle) { $0 - $1.clamped(to: absence).count }
    }
}
