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
    /// The longest wait for a twin, which is a `--lock` with the same arguments. The one who waits could do no better,
    /// so this is longer than all the tries of a lock.
    private static let patienceWithTwin: Duration = .seconds(60)
    /// The longest wait for any other holder, whose lock command may hang where this one's would work. It is shorter
    /// than `claimPatience`, so that a request outwaits a starting daemon that is itself waiting.
    private static let patienceWithOther: Duration = .milliseconds(1500)

    /// Waits for a daemon or for the turn. `arguments` are published, so that others can tell whether they are twins.
    package func awaitTurn<Peer>(arguments: [String], connect: () -> Peer?) -> Turn<Peer> {
        let askedAt = Self.timeMark
        set(.turn, of: WindowID(helper), toTexts: arguments)
        while true {
            let straggler = awaitEndOfTurn()
            if hasLocked(since: askedAt) { return .needless }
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

    /// Waits for the present holder of the turn to finish. Returns that holder, which may still have the turn if it is
    /// stopped or has taken too long.
    func awaitEndOfTurn() -> WindowID? {
        guard let current = holder(of: atoms[.turn]) else { return nil }
        let ownArguments = property(.turn, of: WindowID(helper))?.texts
        let isTwin = ownArguments != nil && property(.turn, of: current)?.texts == ownArguments
        let process = pid(of: current).map(Process.init)
        poll(for: isTwin ? Self.patienceWithTwin : Self.patienceWithOther) {
            holder(of: atoms[.turn]) != current || process?.isStopped == true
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
