/// A desk's time line: what held in each few minutes of each local day.
struct Days {
    enum Shade: String, CaseIterable {
        case nothing, open, locked, asleep, unproven, disabled, late
    }

    static let slotsPerDay = 720
    static let slotLength = LocalTime.dayLength / slotsPerDay
    /// A line with a wild time must not add years to the page.
    private static let longestStretch = 62 * LocalTime.dayLength

    /// By the number of the day since 1970.
    private(set) var slots: [Int: [Shade]] = [:]

    /// A later stretch is painted over an earlier one, except over one that is late.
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
