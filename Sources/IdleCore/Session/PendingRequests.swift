/// How a request is answered.
enum Answer {
    case now(Reply)
    /// The policy forbids the request. The string completes the sentence "the policy does not allow ...".
    case forbidden(String)
    case whenDone
    /// The request is passed to the code outside the core that keeps the settings' sources, which answers it.
    case bySettings
}

/// The requests that take time to carry out. Each client gets its reply once the work is done, so the reply comes after
/// the orders that do the work.
struct PendingRequests {
    struct Entry {
        let request: Request
        let client: Client
    }

    /// The requests that are not served until a probe has shown whether the lock still stands.
    var postponed: [Entry] = []
    /// The postponed requests that were served without that knowledge, because the X server had stalled.
    var toRepeat: [Entry] = []
    private var underWay: [Entry] = []
    /// The requests whose orders have been given, but which the X server has not yet confirmed as carried out.
    private var awaitingServer: [(entry: Entry, reply: Reply)] = []

    var isEmpty: Bool { postponed.isEmpty && underWay.isEmpty && awaitingServer.isEmpty }

    mutating func take(_ answer: Answer, to request: Request, from client: Client, _ context: inout EventContext) {
        switch answer {
        case .now(let reply):
            context.order(.reply(to: client.id, reply))
        case .forbidden(let what):
            let policy = context.configuration.policy.source
            context.report(.refused(request, by: client, policy: policy))
            context.order(.reply(to: client.id, .refusal(of: what, by: policy)))
        case .whenDone:
            underWay.append(Entry(request: request, client: client))
        case .bySettings:
            context.order(.consultSettings(request, for: client))
        }
    }

    mutating func answerFinished(
        windows: Protection.Progress, lock: Lock.Progress, isEnabled: Bool, _ context: inout EventContext
    ) {
        guard windows.areSettled else { return }
        let entries = underWay
        underWay = []
        for entry in entries {
            switch entry.request {
            case .lock where lock.isPending, .unlock where lock.isEnding:
                underWay.append(entry)
            case .lock where !lock.isConfirmed:
                context.order(.reply(to: entry.client.id, .remark("nothing is known to have locked the screen")))
            case .unlock where !lock.hasNoEpisode || lock.isDesktopActive:
                context.order(.reply(to: entry.client.id, .error(.failed, "the lock screen did not end")))
            case .enable, .disable, .toggle:
                context.order(.reply(to: entry.client.id, .switched(isEnabled: isEnabled)))
            case .clear, .restore:
                let isVain = entry.request == .clear && !windows.areAnyCleared
                awaitingServer.append((entry, isVain ? .remark(Self.nothingToClear(context.configuration)) : .done))
                context.desktop(.sync)
            case .lock, .unlock, .reset, .idle, .inhibit, .status, .watch, .bar, .reload, .set, .unset, .check, .join,
                .exit,
                .exitXAutolock:
                context.order(.reply(to: entry.client.id, .done))
            }
        }
    }

    private static func nothingToClear(_ configuration: Configuration) -> String {
        let cause = configuration.rules.isEmpty ? "there is no rule" : "no open window matches a rule"
        return "nothing is protected: \(cause); see xlull --windows and xlull --pick"
    }

    /// Replies to the oldest request that waits for the X server. Syncs are answered in the order of their sending.
    mutating func serverSynced(didAnswer: Bool, _ context: inout EventContext) {
        guard !awaitingServer.isEmpty else { return }
        let (entry, reply) = awaitingServer.removeFirst()
        let outlook = entry.request == .clear ? "cleared" : "restored"
        let failure = Reply.error(.failed, "the X server does not answer; windows will be \(outlook) when it does")
        context.order(.reply(to: entry.client.id, didAnswer ? reply : failure))
    }

    mutating func fail(_ request: Request, because text: String, _ context: inout EventContext) {
        for entry in underWay where entry.request == request {
            context.order(.reply(to: entry.client.id, .error(.failed, text)))
        }
        underWay.removeAll { $0.request == request }
    }

    /// Replies to every request that was begun, when the daemon exits. The client of a postponed one repeats it.
    mutating func answerAll(_ context: inout EventContext) {
        for entry in awaitingServer.map({ $0.entry }) + underWay { context.order(.reply(to: entry.client.id, .done)) }
        self = PendingRequests()
    }
}
