/// Which windows to protect, and how.
package struct Rule: Equatable, Sendable {
    package enum Action: String, CaseIterable, Sendable {
        case cover, close
    }

    package enum Reveal: String, CaseIterable, Sendable {
        case click, unlock, password
    }

    /// Whose use restarts a window's own timeout.
    package enum Clock: String, CaseIterable, Sendable {
        case window
        /// That of any window of the rule.
        case rule
    }

    package enum Scope: String, CaseIterable, Sendable {
        /// A window, while it matches.
        case title
        /// A window that has matched, until it closes: its other tabs hold the same data.
        case window
        /// With it every other window of its program, and all notifications.
        case program
    }

    /// A user may give a rule the name of a policy's.
    struct ID: Hashable {
        let name: String
        let policy: String?

        /// For a daemon's notes.
        var word: String { "\(policy ?? "")\n\(name)" }
    }

    package var name: String
    /// All of them must hold.
    package var matches: [Match]
    /// If there are any, one of them must hold too.
    package var alternatives: [Match] = []
    package var scope: Scope = .window
    /// The window's own idle time, if it has one.
    package var timeout: Duration?
    package var clock: Clock = .window
    package var action: Action = .cover
    package var reveal: Reveal = .click
    package var login: Command?
    package var onClear: Command?
    package var onRestore: Command?
    /// The file of the policy that it comes from.
    package var policy: String?
    /// For a policy's rule, the lockers whose password lifts its seal, in the order in which a click tries them.
    package var lockers: [LockMethod]?

    /// For a policy's rule that seals, unless the policy allows disabling, or exiting, by name.
    package var outlastsDisabling: Bool = false
    package var forbidsExit: Bool = false

    package init(name: String, matches: [Match]) {
        self.name = name
        self.matches = matches
    }

    var id: ID { ID(name: name, policy: policy) }

    /// Only someone who authenticates gets back what it has cleared.
    package var seals: Bool { reveal != .click || login != nil }

    /// The command that a click on a cover runs, and whose success lifts the seal.
    package var prompt: Command? { login ?? (reveal == .password ? Polkit.prompt : nil) }

    /// The window that the rule names by its id, as a pick does.
    var windowID: WindowID? {
        matches.lazy.compactMap { if case .id(let id) = $0 { id } else { nil } }.first
    }

    /// The patterns that a window stays protected for having matched.
    var rememberedTitles: [Glob] {
        guard scope != .title else { return [] }
        return (matches + alternatives).compactMap { if case .title(let glob) = $0 { glob } else { nil } }
    }
}

package enum Match: Equatable, Sendable {
    case className(Glob)
    case instance(Glob)
    case classOrInstance(Glob)
    case title(Glob)
    case pid(Int)
    case id(WindowID)
}

package typealias WindowID = UInt32

extension WindowID {
    /// As `xprop` and `xwininfo` print it.
    package var hex: String { "0x" + String(self, radix: 16) }
}
