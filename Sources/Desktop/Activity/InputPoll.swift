import CX11
import IdleCore

/// Detects input by polling, on a server that has no raw events. It never stores which key is down.
struct InputPoll {
    private struct Look {
        let keysDown: Int
        /// The state mask of the buttons and the modifiers.
        let mask: UInt16
        let place: [Int16]
        /// The time at which the idle counter was last reset, or nil if the server has no counter.
        let counterMovedAt: Instant?
    }

    /// The polling interval on a server with no idle counter. There a button, or a key that is grabbed, can be detected
    /// only while it is down, so the interval is shorter than a press.
    private static let quickInterval: Duration = .milliseconds(40)
    private static let counterInterval: Duration = .milliseconds(250)
    /// If the idle counter has not been reset, two readings give the same reset time to within this margin, even on a
    /// busy server.
    private static let slack: Duration = .milliseconds(100)

    private let connection: XConnection
    private let interval: Duration
    private let keys: KeyListener?
    private var last: Look?
    private(set) var deadline = Instant.now
    /// A reset of the idle counter up to this time was caused by software, and does not count as user input.
    var excusedUntil: Instant?

    init(_ connection: XConnection, hasCounter: Bool) {
        self.connection = connection
        interval = hasCounter ? Self.counterInterval : Self.quickInterval
        keys = hasCounter ? nil : KeyListener(beside: connection)
    }

    /// Makes the next poll only record the current state, and report no input.
    mutating func forgetLastLook() {
        last = nil
    }

    /// Returns the input since the last poll. `readCounter` gives the server's idle time, if the server has a counter.
    mutating func take(readCounter: () -> Duration?) -> [RawInput.Heard] {
        guard .now >= deadline else { return [] }
        deadline = .now + interval
        let cookie = connection.queryPointer(over: connection.rootID)
        guard let keysDown = connection.keysDown, let pointer = connection.reply(to: cookie) else { return [] }
        let look = Look(
            keysDown: keysDown, mask: pointer.mask, place: [pointer.root_x, pointer.root_y],
            counterMovedAt: readCounter().map { .now - $0 })
        // A key that is held down auto-repeats, and the repeats must not count as input.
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

    /// True if the idle counter was reset between two polls and no key is down. A quick key press or a turn of the
    /// wheel shows only as such a reset. A stuck key resets the counter too, and must not count.
    private func isQuickPress(_ look: Look, after last: Look) -> Bool {
        guard let moved = look.counterMovedAt, let movedBefore = last.counterMovedAt else { return false }
        let isExcused = excusedUntil.map { moved <= $0 + Self.slack } ?? false
        return moved > movedBefore + Self.slack && look.keysDown == 0 && !isExcused
    }
}
