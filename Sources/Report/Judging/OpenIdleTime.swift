/// Measures how long one display stays unlocked with nobody there.
///
/// The idle time in a log line counts from the last input. It includes sleep, and any lock that has ended without a
/// password, so those periods are subtracted.
struct OpenIdleTime {
    /// An absence, from the last input to the last line that tells of it.
    struct Absence {
        let end: Int
        let length: Int
        /// The limit that the absence exceeded, or nil if it exceeded none.
        let brokenLimit: Int?
    }

    private struct Reading {
        let time: Int
        let idle: Int
        let limit: Int?
        /// How far the limit may be exceeded before that counts as late.
        let slack: Int
    }

    /// The most pauses that are kept. One absence has more only if the machine wakes again and again with nobody there.
    private static let mostPauses = 4096

    private var latest: Reading?
    private var latestOverLimit: Reading?
    /// The periods in which the machine slept or the screen was locked. They are in order, and do not overlap.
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

    /// Records a line's idle time. Returns the previous absence if that idle time shows that input has ended it.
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
        // The limit is checked again, because a sleep that must be subtracted may have been logged only after the
        // reading.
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
