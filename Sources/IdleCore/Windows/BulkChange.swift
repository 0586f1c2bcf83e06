/// The last change that was made to all windows at once.
///
/// The notes on the windows are stored after an event's orders, so a death can lose such a change. The short notes are
/// stored before the orders, and this lets a successor make the change again.
struct BulkChange {
    private(set) var number = 0
    private(set) var isRestoring = false
    /// While restoring, `idle` means that the windows wait for input.
    private(set) var clearing: ClearReason?

    mutating func note(_ clearing: ClearReason?, isRestoring: Bool) {
        self = BulkChange(number: number &+ 1, isRestoring: isRestoring, clearing: clearing)
    }

    func write(to notes: inout Notes) {
        notes.add("sweep", number, isRestoring, clearing)
    }
}

extension BulkChange {
    init(from notes: Notes) {
        var row = notes["sweep"] ?? Notes.Row([])
        self.init(number: row.take() ?? 0, isRestoring: row.takeFlag(), clearing: row.takeCase())
    }
}
