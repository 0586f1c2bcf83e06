internal import Linux
internal import Synchronization

#if compiler(<6.2)
    /// Before Swift 6.2 every metatype is sendable.
    protocol SendableMetatype {}
#endif

/// Something with descriptors in an event loop.
protocol Serviced: AnyObject, SendableMetatype {
    /// Deals with all that has happened. It must not wait.
    func service()
}

/// Keeps a state up to date from a thread of its own, and lends it to callers under the same lock.
final class Worker<State: Serviced>: Sendable {
    /// Nothing in it is touched, or leaves it, except under the lock.
    private struct Contents: @unchecked Sendable {
        let loop: EventLoop
        let doorbellWatch: EventLoop.Watch
        let state: State
        var isWanted = true
    }

    /// What the thread holds. It must not hold the worker, whose end is what ends the thread.
    private final class Shared: Sendable {
        let contents: Mutex<Contents>

        init(_ contents: Contents) {
            self.contents = Mutex(contents)
        }
    }

    private let shared: Shared
    private let doorbell: Doorbell
    private let thread: Thread

    /// `make` is given the loop, and a way to have `service()` called from any thread.
    init(_ make: (EventLoop, @escaping @Sendable () -> Void) throws -> State) throws(IdleError) {
        let loop = try translating { try EventLoop() }
        let doorbell = try translating { try Doorbell() }
        let state = try translating { try make(loop) { doorbell.ring() } }
        let shared = Shared(Contents(loop: loop, doorbellWatch: doorbell.watch(on: loop), state: state))
        let descriptor = loop.descriptor
        thread = try translating { try Thread { Self.serve(shared, descriptor) } }
        self.shared = shared
        self.doorbell = doorbell
    }

    deinit {
        shared.contents.withLock { $0.isWanted = false }
        doorbell.ring()
        thread.join()
    }

    func use<Result: Sendable>(_ body: (State) -> Result) -> Result {
        shared.contents.withLock { contents in
            let state = contents.state
            return Signals.withoutBrokenPipe {
                state.service()
                defer { state.service() }
                return body(state)
            }
        }
    }

    private static func serve(_ shared: Shared, _ descriptor: Int32) {
        var isWanted = true
        while isWanted {
            _ = awaitReady(descriptor, within: nil)
            isWanted = shared.contents.withLock { contents in
                contents.loop.turn(waits: false)
                contents.state.service()
                return contents.isWanted
            }
        }
    }
}
