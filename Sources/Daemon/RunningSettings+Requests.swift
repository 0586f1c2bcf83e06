import Desktop
import IdleCore
import Settings

extension RunningSettings {
    /// What has come of a request.
    struct Outcome {
        var reply: Reply = .done
        /// For the core, if the settings have changed.
        var event: Event?
        var refusal: Notice?
    }

    /// With no client, it is for a signal.
    mutating func serve(_ request: Request, for client: Client?) -> Outcome {
        do throws(Refusal) {
            switch request {
            case .set(let words, let duration):
                let resolved = try set(words, until: duration.map { .now + $0 })
                var outcome = laying(resolved, for: duration, by: client)
                if !resolved.warnings.isEmpty { outcome.reply = .remark(resolved.warnings.joined(separator: "\n")) }
                return outcome
            case .unset:
                return laying(try unset(), for: nil, by: client)
            case .check:
                return Outcome(reply: .settings(try report()))
            default:
                let resolved = try reload()
                resolved.warnings.forEach(complain)
                return Outcome(event: .reconfigured(resolved.configuration))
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

    /// Nil unless the time of a `--set` has run out.
    mutating func expire() -> Event? {
        guard Instant.now.hasReached(deadline), let resolved = try? dropLayers(endedBy: .now) else { return nil }
        return laying(resolved, for: nil, by: nil).event
    }

    private func laying(_ resolved: Resolved, for duration: Duration?, by client: Client?) -> Outcome {
        let change = SettingsChange(settings: laidOver, duration: duration, client: client)
        return Outcome(event: .reconfigured(resolved.configuration, change))
    }
}
