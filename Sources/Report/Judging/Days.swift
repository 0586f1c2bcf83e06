/// A desk's time line: the state of the desk in each two-minute slot of each local day.
struct Days {
    enum Shade: String, CaseIterable {
        case nothing, open, locked, asleep, unproven, disabled, late
    }

    static let slotsPerDay = 720
    static let slotLength = LocalTime.dayLength / slotsPerDay
    /// The longest stretch that is painted, so that a line with a wrong timestamp cannot add years to the page.
    private static let longestStretch = 62 * LocalTime.dayLength

    /// The slots of each day, keyed by the number of days since 1970.
    private(set) var slots: [Int: [Shade]] = [:]

    /// Sets the shade of the slots from `start` to `end`. It overwrites any earlier shade except `.late`.
    mutating func paint(_ shade: Shade, from start: Int, to end: Int) {
        guard shade != .nothing, start <= end else { return }
        var slot = LocalTime(max(start, end - Self.longestStretch)).sinceLocalEpoch / Self.slotLength
        let lastSlot = LocalTime(end).sinceLocalEpoch / Self.slotLength
        while slot <= lastSlot {
            let (day, first) = slot.quotientAndRemainder(dividingBy: Self.slotsPerDay)
            let count = min(lastSlot - slot + 1, Self.slotsPerDay - first)
            var row = slots.removeValue(forKey: day) ?? Array(repeating: .nothing, count: Self.slotsPerDay)
            for index in first..<first + count where row[index] != .late { row[index] = shade }
            slots[day] = row
            slot += count
        }
    }
}
