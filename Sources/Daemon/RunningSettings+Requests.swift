import Desktop
import IdleCore
import Settings

extension RunningSettings {
    /// The result of serving a request.
    struct Outcome {
        /// The reply for the client, or nil if the core will reply when it handles `event`.
        var reply: Reply? = .done
        var dismissesPartner = false
        /// The event to pass to the core, usually because the settings have changed.
        var event: Event?
        var refusal: Notice?
        var warnings: [String] = []
    }

    mutating func serve(_ finished: SettingsRequests.Finished) -> Outcome {
        guard let machine = finished.machine else {
            return Outcome(reply: .error(.failed, "the files do not answer; the running settings stay"))
        }
        self = moved(to: machine)
        return serve(finished.request, for: finished.client)
    }

    /// Serves a request about the settings. `client` is nil if the request comes from a signal.
    mutating func serve(_ request: Request, for client: Client?) -> Outcome {
        do throws(Refusal) {
            switch request {
            case .set(let words, let duration):
                let resolved = try set(words, until: duration.map { .now + $0 })
                var outcome = laying(resolved, for: duration, by: client)
                outcome.reply = resolved.reply
                return outcome
            case .unset:
                let resolved = try unset()
                return laying(resolved, for: nil, by: client)
            case .join(let words):
                guard let resolved = try join(words, for: client?.id ?? 0) else {
                    return Outcome(reply: .error(.failed, ""))
                }
                return Outcome(reply: .joined, event: laying(resolved, for: nil, by: client).event)
            case .exitXAutolock where isXSSLocksAlone:
                return Outcome(reply: .error(.noDaemon, "only xss-lock's line is running; xlull --exit ends that"))
            case .exitXAutolock:
                guard let resolved = try dropXAutolockPartner() else {
                    return Outcome(reply: nil, event: client.map { .requested(.exit, by: $0) })
                }
                return Outcome(dismissesPartner: true, event: laying(resolved, for: nil, by: client).event)
            case .check:
                return Outcome(reply: .settings(try report()))
            default:
                let resolved = try reload()
                return Outcome(
                    reply: resolved.reply, event: .reconfigured(resolved.configuration), warnings: resolved.warnings)
            }
        } catch {
            switch error {
            case .bad(let text):
                return Outcome(reply: .error(.badUsage, text))
            case .forbidden(let what, let policy):
                return Outcome(
                    reply: .refusal(of: what, by: policy),
                    refusal: client.map { .refused(request, by: $0, policy: policy) })
            }
        }
    }

    /// Drops the temporary `--set` changes whose time has run out. Returns the event for the core, or nil if there are
    /// none.
    mutating func expire() -> Event? {
        guard Instant.now.hasReached(deadline), let resolved = try? dropLayers(endedBy: .now) else { return nil }
        return laying(resolved, for: nil, by: nil).event
    }

    /// Drops the settings of a partner that has gone. Returns the event for the core, or nil if the client was no
    /// partner.
    mutating func partnerEnded(_ id: Int) -> Event? {
        guard let resolved = try? dropPartner(heldBy: id) else { return nil }
        return laying(resolved, for: nil, by: nil).event
    }

    /// Drops the `--protect` rules that name a closed window. Returns the event for the core, or nil if no rule named
    /// it.
    mutating func windowClosed(_ id: WindowID) -> Event? {
        guard let resolved = try? dropRules(naming: id) else { return nil }
        return laying(resolved, for: nil, by: nil).event
    }

    private func laying(_ resolved: Resolved, for duration: Duration?, by client: Client?) -> Outcome {
        let change = SettingsChange(settings: laidOver, duration: duration, client: client)
        return Outcome(event: .reconfigured(resolved.configuration, change))
    }
}

extension Resolved {
    /// The reply to a request that has changed the settings. It passes their warnings on to the client.
    fileprivate var reply: Reply { warnings.isEmpty ? .done : .remark(warnings.joined(separator: "\n")) }
}
