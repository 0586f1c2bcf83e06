import Synchronization

/// Runs work that may block for ever, such as reading from a network share, on a thread of its own.
package final class BackgroundTask<Value: Sendable>: Sendable {
    private let finished: Doorbell
    private let state = Mutex<(thread: Thread?, value: Value?)>((nil, nil))

    package init(_ work: @escaping @Sendable () -> Value) throws(SystemError) {
        finished = try Doorbell()
        let thread = try Thread { [self] in
            let value = work()
            state.withLock { $0.value = value }
            finished.ring()
        }
        state.withLock { $0.thread = thread }
    }

    deinit {
        state.withLock { $0.thread?.detach() }
    }

    /// Waits for the result. Returns nil if the work has not finished within `limit`.
    package func result(within limit: Duration = .zero) -> Value? {
        if state.withLock({ $0.value == nil }) { finished.wait(atMost: limit) }
        guard let value = state.withLock({ $0.value }) else { return nil }
        state.withLock { $0.thread.take() }?.join()
        return value
    }

    /// Returns a watch that wakes the loop when the work finishes.
    package func watch(on loop: EventLoop) -> EventLoop.Watch {
        finished.watch(on: loop)
    }
}
