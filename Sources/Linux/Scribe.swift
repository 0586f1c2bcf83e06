import Synchronization

/// Does the writes to one file in order, on a thread that lives only while there are some. A file on a network share
/// can keep a write waiting for any time.
package final class Scribe: Sendable {
    private struct State {
        var writes: [@Sendable () -> Void] = []
        /// Nil while no thread runs.
        var writingSince: Duration?
    }

    private static let backlogLimit = 4096
    /// A write that takes longer has hung.
    private static let patience: Duration = .seconds(1)

    private let state = Mutex(State())

    package init() {}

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
            guard state.writingSince == nil, let thread = try? Thread({ self.writeAll() }) else { return true }
            thread.detach()
            state.writingSince = Clocks.awake
            return true
        }
    }

    /// For the exit. Returns when all is written, or a write has hung.
    package func finish() {
        add {}
        while state.withLock({ $0.writingSince != nil }), !hasHung { Clocks.pause(for: .milliseconds(1)) }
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
