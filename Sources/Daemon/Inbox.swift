import IdleCore

/// The queue to which the adapters post their events. The daemon takes events out only between orders, so no adapter is
/// ever re-entered.
final class Inbox {
    private(set) var events: [Event] = []

    func post(_ event: Event) {
        events.append(event)
    }

    func take() -> Event? {
        events.isEmpty ? nil : events.removeFirst()
    }
}
