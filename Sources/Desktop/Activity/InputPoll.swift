import CX11
import IdleCore

/// Finds input by looking again and again, on a server that has no raw events. Which key is down is never kept.
struct InputPoll {
    private struct Look {
        let keysDown: Int
        /// Of the buttons and the modifiers.
        let mask: UInt16
        let place: [Int16]
        /// When the idle counter last moved, where there is one.
        let counterMovedAt: Instant?
    }

    /// With no idle counter, a button or a key that is grabbed shows only while it is down, which is longer than this.
    private static let quickInterval: Duration = .milliseconds(40)
    private static let counterInterval: Duration = .milliseconds(250)
    /// Two readings of the counter agree to within this if it has not moved, also on a busy server.
    private static let slack: Duration = .milliseconds(100)

    private let connection: XConnection
    private let interval: Duration
    private let keys: KeyListener?
    private var last: Look?
    private(set) var deadline = Instant.now
    /// A move of the counter up to then is software's doing, and no person's.
    var excusedUntil: Instant?

    init(_ connection: XConnection, hasCounter: Bool) {
        self.connection = connection
        interval = hasCounter ? Self.counterInterval : Self.quickInterval
        keys = hasCounter ? nil : KeyListener(beside: connection)
    }

    /// The next look only starts afresh.
    mutating func forgetLastLook() {
        last = nil
    }

    /// The input since the last look. `readCounter` gives the server's idle time, if it has a counter.
    mutating func take(readCounter: () -> Duration?) -> [RawInput.Heard] {
        guard .now >= deadline else { return [] }
        deadline = .now + interval
        let cookie = connection.queryPointer(over: connection.rootID)
        guard let keysDown = connection.keysDown, let pointer = connection.reply(to: cookie) else { return [] }
        let look = Look(
            keysDown: keysDown, mask: pointer.mask, place: [pointer.root_x, pointer.root_y],
            counterMovedAt: readCounter().map { .now - $0 })
        // A key that is held down repeats, and must not count.
        let wasTapped = keys?.takePress() == true && keysDown == 0
        defer { last = look }
        guard let last else { return [] }
        var heard: [RawInput.Heard] = []
        if look.place != last.place { heard.append(RawInput.Heard(input: .motion, isKey: false)) }
        if look.mask & ~last.mask & XConnection.buttonMask != 0 {
            heard.append(RawInput.Heard(input: .press, isKey: false))
        }
        if look.keysDown > last.keysDown || wasTapped || (heard.isEmpty && isQuickPress(look, after: last)) {
            heard.append(RawInput.Heard(input: .press, isKey: true))
        }
        return heard
    }

    /// A key or a wheel that comes and goes between two looks moves only the counter. So does a stuck key.
    private func isQuickPress(_ look: Look, after last: Look) -> Bool {
        guard let moved = look.counterMovedAt, let movedBefore = last.counterMovedAt else { return false }
        let isExcused = excusedUntil.map { moved <= $0 + Self.slack } ?? false
        return moved > movedBefore + Self.slack && look.keysDown == 0 && !isExcused
    }
}
