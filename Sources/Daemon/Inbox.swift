import IdleCore

/// Where the adapters leave what they see. The daemon takes it out between orders, so no adapter is ever re-entered.
final class Inbox {
    private(set) var events: [Event] = []

    func post(_ event: Event) {
        events.append(event)
    }

    func take() -> Event? {
        events.isEmpty ? nil : events.removeFirst()
    }
}
