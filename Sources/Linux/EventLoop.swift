import CLinux
import Glibc

/// One epoll set, and what to do when each descriptor in it is ready.
package final class EventLoop {
    /// A descriptor's registration with the loop. The descriptor is watched until this object is released.
    package final class Watch {
        private let loop: EventLoop
        private let number: Int32
        /// The key of the handler in the loop's table. Unlike a descriptor's number, a key is never reused.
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
            // Releasing the handler may release other watches, which change `handlers` too. So the handler is kept
            // alive until this removal is complete.
            withExtendedLifetime(loop.handlers.removeValue(forKey: key)) {}
        }

        /// Chooses whether to wait for reading, for writing or for both. A hang-up is always reported.
        package func setInterest(reading: Bool = true, writing: Bool) {
            let readEvents = reading ? EPOLLIN.rawValue : 0
            let writeEvents = writing ? EPOLLOUT.rawValue : 0
            events = readEvents | writeEvents
            control(EPOLL_CTL_MOD)
        }

        /// Makes an edge-triggered watch fire again if input is still waiting, as if that input had just arrived.
        package func rearm() {
            control(EPOLL_CTL_MOD)
        }

        private func control(_ operation: Int32) {
            var event = epoll_event(events: events, data: epoll_data_t(u64: key))
            epoll_ctl(loop.epoll.number, operation, number, &event)
        }
    }

    package enum Trigger {
        /// The handler is called in every turn in which the descriptor is ready.
        case level
        /// The handler is called once each time that something arrives, so input that cannot be consumed does not keep
        /// the loop awake.
        case edge
    }

    private static let eventsPerTurn = 16

    private let epoll: Descriptor
    private var handlers: [UInt64: () -> Void] = [:]
    private var lastKey: UInt64 = 0

    package init() throws(SystemError) {
        epoll = try Descriptor { epoll_create1(O_CLOEXEC) }
    }

    /// The epoll descriptor, which is readable when a turn has something to do.
    package var descriptor: Int32 { epoll.number }

    /// Calls `handler` when the descriptor is ready, and keeps the descriptor open for as long as it is watched. The
    /// handler must not hold a strong reference to the watch's owner.
    package func watch(_ descriptor: Descriptor, trigger: Trigger = .level, _ handler: @escaping () -> Void) -> Watch {
        watch(descriptor.number, trigger: trigger) { withExtendedLifetime(descriptor, handler) }
    }

    /// Watches a descriptor that a library owns. With no handler, the watch only wakes the loop.
    package func watch(_ number: Int32, trigger: Trigger = .level, _ handler: @escaping () -> Void = {}) -> Watch {
        lastKey += 1
        handlers[lastKey] = handler
        let events = trigger == .edge ? EPOLLIN.rawValue | EPOLLET.rawValue : EPOLLIN.rawValue
        return Watch(number, key: lastKey, events: events, in: self)
    }

    /// Sleeps until a descriptor is ready. Then calls `first`, followed by the handlers of the ready descriptors.
    package func turn(waits: Bool = true, first: () -> Void = {}) {
        var events = [epoll_event](repeating: epoll_event(), count: Self.eventsPerTurn)
        let count = try? check { epoll_wait(epoll.number, &events, Int32(Self.eventsPerTurn), waits ? -1 : 0) }
        first()
        for event in events.prefix(Int(count ?? 0)) {
            let handler = handlers[event.data.u64]
            handler?()
        }
    }

    /// Runs the loop while `isWaiting` returns true, but for no longer than `limit`.
    package func turn(while isWaiting: () -> Bool, within limit: Duration) {
        guard let alarm = try? Alarm(on: self) else { return }
        let end = Clocks.sinceBoot + limit
        alarm.set(to: end)
        withExtendedLifetime(alarm) {
            while isWaiting(), Clocks.sinceBoot < end { turn() }
        }
    }
}
