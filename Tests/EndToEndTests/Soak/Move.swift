import TestSupport

/// One thing that the monkey does. Every move can follow every other, so any part of a story is a story.
enum Move: Equatable {
    enum Kind: String, CaseIterable, CustomDebugStringConvertible {
        case record, dialog, page, popup

        var debugDescription: String { rawValue }
    }

    case open(Kind)
    /// This case and the next two choose a window by its index among the open windows.
    case retitle(Int)
    case close(Int)
    case focus(Int)
    /// A menu takes the keyboard and the pointer, or lets them go.
    case grab, letGo
    case pry(milliseconds: Int)
    case clear, restore, reload, toggleTwice
    case lock, lockByBus, walkAway, password
    case killLocker, killBus
    /// The daemon is killed after a delay, during the moves that follow.
    case killDaemon(afterMilliseconds: Int, crashing: Bool)

    static func story(seed: Int, length: Int = 60) -> [Move] {
        var random = Seeded(seed)
        return [.open(.record)]
            + (0..<length).map { _ in
                let place = random.number(0...5)
                let kill = Move.killDaemon(
                    afterMilliseconds: random.number(0...random.pick([0, 30, 300])), crashing: random.oneIn(4))
                let open = Move.open(random.pick(Kind.allCases))
                return random.pick([
                    open, open, .retitle(place), .close(place), .focus(place), .grab, .letGo,
                    .pry(milliseconds: random.number(0...600)),
                    .clear, .clear, .restore, .reload, .toggleTwice, .lock, .lockByBus, .walkAway, .password, .password,
                    .password,
                    .killLocker, .killBus, kill, kill, kill, kill,
                ])
            }
    }
}
