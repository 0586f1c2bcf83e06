/// Sorts events by desk and display, and draws the conclusions that need all of the logs.
struct Auditor {
    private struct Place: Hashable {
        let host: String?
        let user: String
        /// The display's name, or nil for the desk as a whole.
        var display: String?
    }

    private struct Display {
        let desk: Int
        var history: DisplayHistory
        /// The latest lines that share one timestamp, and the log that each came from. They are kept to detect
        /// duplicates.
        var lastLines: [(entry: Entry, log: Int)] = []
        var newestTime = 0
        /// The value of `history.awaitedSince` after the newest line. Lines that are far out of order do not change it.
        var awaitedSince: Int?
    }

    /// The longest step back in time that is taken for a correction of the clock. A longer step starts a new history.
    private static let longestStepBack = 60_000
    private static let mostLinesAtOnce = 64

    private let limit: Int?
    private let drawsDays: Bool
    private var desks: [Desk] = []
    private var displays: [Display] = []
    /// The index of each place: in `displays` if the place names a display, and otherwise in `desks`.
    private var indices: [Place: Int] = [:]
    /// Whether each desk's daemon last reported a policy, keyed by the index in `desks`.
    private var hasPolicy: [Int: Bool] = [:]
    private var hasSeenPolicy = false
    private var period: ClosedRange<Int>?

    init(limit: Int?, drawsDays: Bool) {
        self.limit = limit
        self.drawsDays = drawsDays
    }

    mutating func add(_ entry: Entry, from log: Int) {
        let index = display(of: entry)
        let desk = displays[index].desk
        if let time = displays[index].lastLines.last?.entry.time {
            // The journal and a syslog file may have the same lines, and syslog may get each line twice.
            if displays[index].lastLines.last?.entry == entry { return }
            if displays[index].lastLines.contains(where: { $0.log != log && $0.entry == entry }) { return }
            if time != entry.time || displays[index].lastLines.count == Self.mostLinesAtOnce {
                displays[index].lastLines.removeAll(keepingCapacity: true)
            }
            if entry.time < time - Self.longestStepBack {
                displays[index].history.finish(&desks[desk])
                displays[index].history = DisplayHistory(limit: limit)
                desks[desk].blindSpots.insert(.outOfOrder)
            }
        }
        displays[index].lastLines.append((entry, log))
        displays[index].history.add(entry, to: &desks[desk])
        if entry.time >= displays[index].newestTime - Self.longestStepBack {
            displays[index].newestTime = max(displays[index].newestTime, entry.time)
            displays[index].awaitedSince = displays[index].history.awaitedSince
        }
        if entry.isOfOldRelease { desks[desk].blindSpots.insert(.oldRelease) }
        period = min(period?.lowerBound ?? .max, entry.time)...max(period?.upperBound ?? 0, entry.time)
        guard let has = entry.hasPolicy, has != hasPolicy.updateValue(has, forKey: desk) else { return }
        if has {
            hasSeenPolicy = true
        } else {
            desks[desk].note(.noPolicy, at: entry.time, "the daemon ran with no policy")
        }
    }

    /// Returns the report, or nil if there has been no event. No line is expected after `now`, even if a host with a
    /// wrong clock has logged a later time.
    mutating func finish(skippedLines: Int, barrenLogs: [String], now: Int) -> Report? {
        guard let period else { return nil }
        let end = min(period.upperBound, now)
        for var display in displays {
            let isCut = display.history.isLocking
            display.history.finish(&desks[display.desk])
            guard let time = display.awaitedSince else { continue }
            guard end - time > DisplayHistory.longestSilence else {
                if isCut || now - time > DisplayHistory.longestSilence {
                    desks[display.desk].blindSpots.insert(.openEnd)
                }
                continue
            }
            let text =
                "the daemon wrote nothing after this: it was killed, or the machine lost power, or lines are missing"
            desks[display.desk].note(.killed, at: time, text)
        }
        for index in desks.indices {
            if !hasSeenPolicy { desks[index].findings.removeAll { $0.kind == .noPolicy } }
            desks[index].findings.sort { $0.time < $1.time }
        }
        desks.sort { ($0.host ?? "", $0.user) < ($1.host ?? "", $1.user) }
        return Report(desks: desks, period: period, limit: limit, skippedLines: skippedLines, barrenLogs: barrenLogs)
    }

    private mutating func display(of entry: Entry) -> Int {
        let place = Place(host: entry.host, user: entry.user, display: entry.display)
        if let known = indices[place] { return known }
        let desk = indices[Place(host: entry.host, user: entry.user)] ?? desks.count
        if desk == desks.count {
            indices[Place(host: entry.host, user: entry.user)] = desk
            let blindSpots: Set<BlindSpot> = entry.host == nil ? [.noHost] : []
            desks.append(
                Desk(host: entry.host, user: entry.user, blindSpots: blindSpots, days: drawsDays ? Days() : nil))
        }
        indices[place] = displays.count
        displays.append(Display(desk: desk, history: DisplayHistory(limit: limit)))
        return displays.count - 1
    }
}
