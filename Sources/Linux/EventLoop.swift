import CLinux

/// One epoll set, and what to do when each descriptor in it is ready.
package final class EventLoop {
    private let epoll: Descriptor
    /// By descriptor number.
    private var handlers: [(() -> Void)?] = []

    package init() throws(SystemError) {
        epoll = try Descriptor { epoll_create1(O_CLOEXEC) }
    }

    /// A handler must bear being called when there is nothing to do: its descriptor's number may have been reused.
    package func watch(_ number: Int32, _ handler: @escaping () -> Void) {
        while handlers.count <= Int(number) { handlers.append(nil) }
        handlers[Int(number)] = handler
        _ = shim_watch(epoll.number, EPOLL_CTL_ADD, number, EPOLLIN.rawValue)
    }

    /// A hang-up is always reported.
    package func setInterest(in number: Int32, reading: Bool = true, writing: Bool) {
        let events = (reading ? EPOLLIN.rawValue : 0) | (writing ? EPOLLOUT.rawValue : 0)
        _ = shim_watch(epoll.number, EPOLL_CTL_MOD, number, events)
    }

    package func forget(_ number: Int32) {
        _ = shim_watch(epoll.number, EPOLL_CTL_DEL, number, 0)
        if Int(number) < handlers.count { handlers[Int(number)] = nil }
    }

    /// Handlers hold their owners, and Embedded Swift has no weak references, so the loop is emptied by hand.
    package func forgetAll() {
        handlers = []
    }

    /// Readable when a turn has something to do.
    package var descriptor: Int32 { epoll.number }

    /// Sleeps until something is ready. Then it calls `first`, and the handlers of all that is ready.
    package func turn(waits: Bool = true, first: () -> Void = {}) {
        var events = [epoll_event](repeating: epoll_event(), count: 16)
        let count = Int((try? check { epoll_wait(epoll.number, &events, 16, waits ? -1 : 0) }) ?? 0)
        first()
        for event in events.prefix(count) where Int(event.data.fd) < handlers.count {
            let handler = handlers[Int(event.data.fd)]
            handler?()
        }
    }
}

/// Lets one thread wake another's loop.
package final class Doorbell: Sendable {
    private let counter: Descriptor

    package init(on loop: EventLoop) throws(SystemError) {
        counter = try Descriptor { eventfd(0, O_CLOEXEC | O_NONBLOCK) }
        loop.watch(counter.number) { [counter] in _ = try? counter.read(upTo: 8) }
    }

    package func ring() {
        eventfd_write(counter.number, 1)
    }
}
