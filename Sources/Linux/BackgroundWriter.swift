import Synchronization

/// Performs the writes to one file in order, on a thread that exists only while writes are pending. A write to a file
/// on a network share can block indefinitely.
package final class BackgroundWriter: Sendable {
    private struct State {
        var writes: [@Sendable () -> Void] = []
        /// When the current write began, or nil if the thread has nothing more to do.
        var writingSince: Duration?
        var thread: Thread?
    }

    private static let backlogLimit = 4096
    /// A write that takes longer than this counts as hung.
    package static let patience: Duration = .seconds(1)

    private let state = Mutex(State())

    package init() {}

    deinit {
        state.withLock { $0.thread?.detach() }
    }

    package var hasHung: Bool {
        state.withLock { $0.writingSince }.map { Clocks.awake - $0 >= Self.patience } ?? false
    }

    /// Returns false, and drops the write, if too many are waiting.
    @discardableResult
    package func add(_ write: @escaping @Sendable () -> Void) -> Bool {
        state.withLock { state in
            guard state.writes.count < Self.backlogLimit else { return false }
            state.writes.append(write)
            // If no thread is running and none can be created, the write stays queued until the next `add` tries again.
            guard state.writingSince == nil else { return true }
            state.thread?.join()
            state.thread = try? Thread { self.writeAll() }
            if state.thread != nil { state.writingSince = Clocks.awake }
            return true
        }
    }

    /// Waits until everything is written and the thread's memory is freed. Returns earlier if `limit` runs out, and at
    /// once if a write has hung.
    package func finish(within limit: Duration) {
        let end = Clocks.awake + limit
        while state.withLock({ $0.writingSince != nil }) {
            guard Clocks.awake < end, !hasHung else { return }
            Clocks.pause(for: .microseconds(200))
        }
        state.withLock { $0.writingSince == nil ? $0.thread.take() : nil }?.join()
    }

    private func writeAll() {
        while let write = nextWrite() { write() }
    }

    private func nextWrite() -> (@Sendable () -> Void)? {
        state.withLock { state in
            state.writingSince = state.writes.isEmpty ? nil : Clocks.awake
            return state.writes.isEmpty ? nil : state.writes.removeFirst()
        }
    }
}
