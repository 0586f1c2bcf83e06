import Synchronization

/// Does the writes to one file in order, on a thread that lives only while there are some. A file on a network share
/// can keep a write waiting for any time.
package final class BackgroundWriter: Sendable {
    private struct State {
        var writes: [@Sendable () -> Void] = []
        /// When the write that is being done began. Nil once the thread has nothing more to do.
        var writingSince: Duration?
        var thread: Thread?
    }

    private static let backlogLimit = 4096
    /// A write that takes longer has hung.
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
            // With no thread to be had, the write waits for the next one.
            guard state.writingSince == nil else { return true }
            state.thread?.join()
            state.thread = try? Thread { self.writeAll() }
            if state.thread != nil { state.writingSince = Clocks.awake }
            return true
        }
    }

    /// Returns when all is written and the thread's memory is given back, or after `limit`, or at once if a write hangs.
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
