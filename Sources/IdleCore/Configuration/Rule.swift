/// Which windows to protect, and how.
package struct Rule: Equatable, Sendable {
    package enum Action: String, CaseIterable, Sendable {
        case cover, close
    }

    package enum Reveal: String, CaseIterable, Sendable {
        case click, unlock
    }

    package var name: String
    /// All of them must hold.
    package var matches: [Match]
    /// The window's own idle time, if it has one.
    package var timeout: Duration?
    package var action: Action = .cover
    package var reveal: Reveal = .click
    package var onClear: Command?
    package var onRestore: Command?
    package var isFromPolicy: Bool = false
    /// For the merged rule of one window: one of the rules that it was made from is a policy's, and asks for an unlock.
    package var policyRequiresUnlock: Bool = false

    package init(name: String, matches: [Match]) {
        self.name = name
        self.matches = matches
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
