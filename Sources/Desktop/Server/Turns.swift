import CX11
import IdleCore
import Linux

/// How the wait of a `--lock` that found no daemon has ended.
package enum Turn<Peer> {
    /// A daemon has begun to accept requests.
    case daemon(Peer)
    /// Another `--lock` has locked the screen since this one asked.
    case needless
    /// The caller may lock by itself. It keeps the turn until its connection closes.
    case ours
}

/// Lets one `--lock` at a time lock a display that has no daemon. Two xlulls that lock at the same time would each
/// take the other's shield for a lock screen. Like a daemon's claim, the turn is a selection.
extension XConnection {
    /// This is longer than the tries of a lock take. It keeps an xlull that hangs from blocking the others for ever.
    private static let longestTurn: Duration = .seconds(60)

    package func awaitTurn<Peer>(connect: () -> Peer?) -> Turn<Peer> {
        let askedAt = Self.timeMark
        while true {
            let straggler = awaitEndOfTurn()
            let claimOverdueAt = Instant.now + Self.claimPatience
            if let peer = awaitClaimant(connect: connect) { return .daemon(peer) }
            if takeTurn(from: straggler, despiteClaim: .now >= claimOverdueAt) {
                return hasLocked(since: askedAt) ? .needless : .ours
            }
        }
    }

    /// Tells those who wait for the turn that the screen is locked.
    package func markLock() {
        set(.lockMark, of: rootID, toNumbers: [Self.timeMark])
        _ = isAnswering()
    }

    /// Waits until nobody has the turn, and returns nil. If the holder is stopped or takes too long, returns it.
    func awaitEndOfTurn() -> WindowID? {
        var current: WindowID?
        poll(for: Self.longestTurn) {
            current = holder(of: atoms[.turn])
            return current == nil || current.flatMap(pid(of:)).map(Process.init)?.isStopped == true
        }
        return current
    }

    private func takeTurn(from straggler: WindowID?, despiteClaim: Bool) -> Bool {
        var isFree = false
        whileOthersWait {
            isFree = [nil, straggler].contains(holder(of: atoms[.turn]))
            isFree = isFree && (despiteClaim || holder(of: atoms[.daemon]) == nil)
            if isFree { XSetSelectionOwner(display, atoms[.turn], helper, 0) }
        }
        return isFree
    }

    private func hasLocked(since start: UInt32) -> Bool {
        guard let mark = property(.lockMark, of: rootID)?.numbers.first else { return false }
        // The marks wrap round, so they are compared by their distance from the start.
        return mark &- start <= Self.timeMark &- start
    }
}
