import CLinux
import Glibc

/// One epoll set, and what to do when each descriptor in it is ready.
package final class EventLoop {
    /// A descriptor's place in the loop, which it keeps until this is dropped.
    package final class Watch {
        private let loop: EventLoop
        private let number: Int32
        /// Unlike a descriptor's number, it is never used again.
        private let key: UInt64
        private var events: UInt32

        fileprivate init(_ number: Int32, key: UInt64, events: UInt32, in loop: EventLoop) {
            self.loop = loop
            self.number = number
            self.key = key
            self.events = events
            control(EPOLL_CTL_ADD)
        }

        deinit {
            control(EPOLL_CTL_DEL)
            // The handler may own other watches, so it is released only once the table is whole again.
            withExtendedLifetime(loop.handlers.removeValue(forKey: key)) {}
        }

        /// A hang-up is always reported.
        package func setInterest(reading: Bool = true, writing: Bool) {
            let readEvents = reading ? EPOLLIN.rawValue : 0
            let writeEvents = writing ? EPOLLOUT.rawValue : 0
            events = readEvents | writeEvents
            control(EPOLL_CTL_MOD)
        }

        /// With the edge trigger: what is still waiting counts as having just arrived.
        package func rearm() {
            control(EPOLL_CTL_MOD)
        }

        private func control(_ operation: Int32) {
            var event = epoll_event(events: events, data: epoll_data_t(u64: key))
            epoll_ctl(loop.epoll.number, operation, number, &event)
        }
    }

    package enum Trigger {
        /// In every turn in which the descriptor is ready.
        case level
        /// Once each time that something arrives, so that what cannot be taken does not keep the loop awake.
        case edge
    }

    private static let eventsPerTurn = 16

    private let epoll: Descriptor
    private var handlers: [UInt64: () -> Void] = [:]
    private var lastKey: UInt64 = 0

    package init() throws(SystemError) {
        epoll = try Descriptor { epoll_create1(O_CLOEXEC) }
    }

    /// Readable when a turn has something to do.
    package var descriptor: Int32 { epoll.number }

    /// The handler must not hold whatever keeps the watch. The descriptor stays open for as long as it is watched.
    package func watch(_ descriptor: Descriptor, trigger: Trigger = .level, _ handler: @escaping () -> Void) -> Watch {
        watch(descriptor.number, trigger: trigger) { withExtendedLifetime(descriptor, handler) }
    }

    /// For a descriptor that a library owns. With no handler, it only ends the loop's sleep.
    package func watch(_ number: Int32, trigger: Trigger = .level, _ handler: @escaping () -> Void = {}) -> Watch {
        lastKey += 1
        handlers[lastKey] = handler
        let events = trigger == .edge ? EPOLLIN.rawValue | EPOLLET.rawValue : EPOLLIN.rawValue
        return Watch(number, key: lastKey, events: events, in: self)
    }

    /// Sleeps until something is ready. Then it calls `first`, and the handlers of all that is ready.
    package func turn(waits: Bool = true, first: () -> Void = {}) {
        var events = [epoll_event](repeating: epoll_event(), count: Self.eventsPerTurn)
        let count = try? check { epoll_wait(epoll.number, &events, Int32(Self.eventsPerTurn), waits ? -1 : 0) }
        first()
        for event in events.prefix(Int(count ?? 0)) {
            let handler = handlers[event.data.u64]
            handler?()
        }
    }

    /// Turns for as long as an answer is awaited, up to a limit.
    package func turn(while isWaiting: () -> Bool, within limit: Duration) {
        guard let alarm = try? Alarm(on: self) else { return }
        let end = Clocks.sinceBoot + limit
        alarm.set(to: end)
        withExtendedLifetime(alarm) {
            while isWaiting(), Clocks.sinceBoot < end { turn() }
        }
    }
}
