import Foundation
import Testing

struct Trouble: Error, CustomStringConvertible {
    let description: String
}

/// Waits for something to come true. The limit is generous, and is no measure of speed.
func until(
    _ what: @autoclosure () -> String, limit: TimeInterval = 30, line: Int = #line, file: String = #fileID,
    _ isTrue: () throws -> Bool
) throws {
    let end = Date() + limit
    while try !isTrue() {
        guard Date() < end else { throw Trouble(description: "\(file):\(line) gave up waiting for \(what())") }
        usleep(10000)
    }
}

/// Does something again and again for a while, to show that it keeps something else from happening.
func keep(for duration: TimeInterval, every pause: TimeInterval = 0.05, _ body: () -> Void = {}) {
    let end = Date() + duration
    repeat {
        body()
        Thread.sleep(forTimeInterval: pause)
    } while Date() < end
}

/// Runs a test that has to act before a timeout runs out, which a slow machine may prevent. `scene` gets the timeout in
/// seconds. If `scene` finds that the test acted too late, it must check nothing and return false. It is then run again
/// with twice the timeout.
func withTimeEnough(from seconds: Int, _ scene: (_ seconds: Int) throws -> Bool) throws {
    for factor in [1, 2, 4, 8] where try scene(seconds * factor) { return }
    throw Trouble(description: "the machine is too slow for a timeout of \(seconds * 8) s")
}

/// Like `withTimeEnough`, for a limit of xlull's that no flag can lengthen. A late `scene` can only be run again.
func repeatingIfLate(_ scene: () throws -> Bool) throws {
    let tries = 8
    for _ in 0..<tries where try scene() { return }
    throw Trouble(description: "the machine was too slow for one of xlull's fixed limits, \(tries) times in a row")
}

/// Times an action that is repeated to hold a timeout off.
struct Rhythm {
    /// When the last action began.
    private(set) var last = Date()
    private var longestClosedGap: TimeInterval = 0

    /// An upper bound on the longest time without an action's effect. The time since the last action counts too.
    var longestGap: TimeInterval { max(longestClosedGap, Date().timeIntervalSince(last)) }

    mutating func beat(_ action: () throws -> Void) rethrows {
        let previous = last
        last = Date()
        try action()
        longestClosedGap = max(longestClosedGap, Date().timeIntervalSince(previous))
    }
}

/// Runs tests on a few threads of their own. The tests block for most of their time, and the threads of Swift's
/// cooperative pool must not block.
struct OwnThreads: SuiteTrait, TestTrait, TestScoping {
    private final class Pool: TaskExecutor, @unchecked Sendable {
        private let queue = OperationQueue()

        init() {
            queue.maxConcurrentOperationCount = 4
        }

        func enqueue(_ job: consuming ExecutorJob) {
            let job = UnownedJob(job)
            queue.addOperation { job.runSynchronously(on: self.asUnownedTaskExecutor()) }
        }
    }

    private static let pool = Pool()

    var isRecursive: Bool { true }

    func provideScope(for test: Test, testCase: Test.Case?, performing body: @Sendable () async throws -> Void)
        async throws
    {
        try await withTaskExecutorPreference(Self.pool, operation: body)
    }
}

extension Trait where Self == OwnThreads {
    static var ownThreads: OwnThreads { OwnThreads() }
}
