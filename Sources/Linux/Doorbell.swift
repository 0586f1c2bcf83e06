import CLinux
import Glibc

/// Lets one thread wake another that waits for a descriptor.
package struct Doorbell: Sendable {
    private let counter: Descriptor

    package init() throws(SystemError) {
        counter = try Descriptor { eventfd(0, O_CLOEXEC | O_NONBLOCK) }
    }

    package func ring() {
        eventfd_write(counter.number, 1)
    }

    /// Returns a watch that wakes the loop at each ring.
    package func watch(on loop: EventLoop) -> EventLoop.Watch {
        loop.watch(counter) { [counter] in counter.resetCounter() }
    }

    /// Returns at the first ring, or when the time is up.
    func wait(atMost limit: Duration) {
        _ = awaitReady(counter.number, within: limit)
    }
}
