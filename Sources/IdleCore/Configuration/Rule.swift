/// Which windows to protect, and how.
package struct Rule: Equatable, Sendable {
    package enum Action: String, CaseIterable, Sendable {
        case cover, close
    }

    package enum Reveal: String, CaseIterable, Sendable {
        case click, unlock, password
    }

    /// Which windows must be used to restart a window's own timeout.
    package enum Clock: String, CaseIterable, Sendable {
        case window
        /// Using any window of the rule restarts the timeout.
        case rule
    }

    package enum Scope: String, CaseIterable, Sendable {
        /// A window is protected only while it matches.
        case title
        /// A window that has matched is protected until it closes, because its other tabs hold the same data.
        case window
        /// Like `window`, and also protects every other window of the same program, and all notifications.
        case program
    }

    /// A rule's identity. It includes the policy, because a user's rule may have the same name as a policy's rule.
    struct ID: Hashable {
        let name: String
        let policy: String?

        /// The id as one word for the daemon's notes.
        var word: String { "\(policy ?? "")\n\(name)" }
    }

    package var name: String
    /// The conditions that a window must all meet.
    package var matches: [Match]
    /// Further conditions. If there are any, a window must also meet at least one of them.
    package var alternatives: [Match] = []
    package var scope: Scope = .window
    /// How long a window may go unused before it is cleared, or nil if it has no timeout of its own.
    package var timeout: Duration?
    package var clock: Clock = .window
    package var action: Action = .cover
    package var reveal: Reveal = .click
    package var login: Command?
    package var onClear: Command?
    package var onRestore: Command?
    /// The path of the policy file that the rule comes from, or nil if the rule is not a policy's.
    package var policy: String?
    /// For a policy's rule, the lockers whose password lifts its seal, in the order in which a click tries them.
    package var lockers: [LockMethod]?

    /// This flag and `forbidsExit` are true for a policy's sealing rule, unless the policy explicitly allows disabling
    /// or exiting, respectively.
    package var outlastsDisabling: Bool = false
    package var forbidsExit: Bool = false

    package init(name: String, matches: [Match]) {
        self.name = name
        self.matches = matches
    }

    var id: ID { ID(name: name, policy: policy) }

    /// True if the user must authenticate to get back the windows that the rule has cleared.
    package var seals: Bool { reveal != .click || login != nil }

    /// The command that a click on a cover runs, and whose success lifts the seal.
    package var prompt: Command? { login ?? (reveal == .password ? Polkit.prompt : nil) }

    /// The window that the rule names by its id, as a pick does.
    var windowID: WindowID? {
        matches.lazy.compactMap { if case .id(let id) = $0 { id } else { nil } }.first
    }

    /// The rule's title patterns, if a window stays protected once it has matched them. Empty under `scope = title`.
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
    /// The id in hexadecimal, as `xprop` and `xwininfo` print it.
    package var hex: String { "0x" + String(self, radix: 16) }
}
