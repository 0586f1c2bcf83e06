/// The last change that was made to all windows at once: clearing them or restoring them.
///
/// The window notes are stored after an event's orders, so they miss such a change if the daemon is killed in between.
/// This record is in the session's notes, which are stored before the orders, so a successor can repeat the change.
struct BulkChange {
    private(set) var number = 0
    private(set) var isRestoring = false
    /// The reason for which the windows were cleared. If `isRestoring` is true, `idle` means that they stay cleared
    /// until the next input.
    private(set) var clearing: ClearReason?

    mutating func note(_ clearing: ClearReason?, isRestoring: Bool) {
        self = BulkChange(number: number &+ 1, isRestoring: isRestoring, clearing: clearing)
    }

    func write(to notes: inout Notes) {
        notes.add("bulk-change", number, isRestoring, clearing)
    }
}

extension BulkChange {
    init(from notes: Notes) {
        var row = notes["bulk-change"] ?? Notes.Row([])
        self.init(number: row.take() ?? 0, isRestoring: row.takeFlag(), clearing: row.takeCase())
    }
}
