import Synchronization

/// Work that may never end, such as reading from a network share. A thread of its own does it.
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

    /// Nil if the work goes on for longer than `limit`.
    package func result(within limit: Duration = .zero) -> Value? {
        if state.withLock({ $0.value == nil }) { finished.wait(atMost: limit) }
        guard let value = state.withLock({ $0.value }) else { return nil }
        state.withLock { $0.thread.take() }?.join()
        return value
    }

    /// The end of the work then ends the loop's sleep.
    package func watch(on loop: EventLoop) -> EventLoop.Watch {
        finished.watch(on: loop)
    }
}
