/// Keeps `--clear` and `--idle` from being undone by an unlock that came before them. A locker may have ended without
/// xlull knowing it yet, so under a lock they wait for a probe. `Lock.demand` does the same for a demand to lock.
extension SessionMachine {
    mutating func receive(_ request: Request, from client: Client, _ context: inout EventContext) {
        guard request == .clear || request == .idle, lifecycle.isRunning, !lock.hasNoEpisode else {
            return serve(request, for: client, &context)
        }
        pending.postponed.append(PendingRequests.Entry(request: request, client: client))
        lock.requestProbe(&context)
    }

    /// Serves the postponed requests after a probe, unless the lock is about to end. No client waits for a stalled
    /// X server: its request is served at once, and granted again when the lock's fate is known.
    mutating func settlePostponed(isServerStalled: Bool, _ context: inout EventContext) {
        if isServerStalled {
            for entry in pending.postponed where !pending.toRepeat.contains(where: { $0.request == entry.request }) {
                pending.toRepeat.append(entry)
            }
        } else {
            guard !lock.isAboutToEnd else { return }
            for entry in pending.toRepeat { _ = grant(entry.request, to: entry.client, &context) }
            pending.toRepeat = []
        }
        servePostponed(&context)
    }

    /// Asks for an unlock. The requests that came before it end with the lock.
    mutating func requestUnlock(_ cause: UnlockCause, _ context: inout EventContext) {
        servePostponed(&context)
        pending.toRepeat = []
        lock.requestUnlock(cause, &context)
    }

    private mutating func servePostponed(_ context: inout EventContext) {
        for entry in pending.postponed { serve(entry.request, for: entry.client, &context) }
        pending.postponed = []
    }
}
