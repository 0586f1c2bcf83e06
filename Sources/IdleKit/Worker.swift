internal import Linux
internal import Synchronization

#if compiler(<6.2)
    /// Before Swift 6.2 every metatype is sendable.
    protocol SendableMetatype {}
#endif

/// An object that has file descriptors in an event loop, and that a `Worker` keeps up to date.
protocol Serviced: AnyObject, SendableMetatype {
    /// Handles everything that has happened since the last call. It must not block.
    func service()
}

/// Services a state object from a thread of its own. Callers reach the object through `use`, under the same lock.
final class Worker<State: Serviced>: Sendable {
    /// The fields are used only under the lock, and no reference to them escapes it, which makes `@unchecked` safe.
    private struct Contents: @unchecked Sendable {
        let loop: EventLoop
        let doorbellWatch: EventLoop.Watch
        let state: State
        var isWanted = true
    }

    /// The data that the thread retains. The thread must not retain the worker, whose `deinit` is what ends the thread.
    private final class Shared: Sendable {
        let contents: Mutex<Contents>

        init(_ contents: Contents) {
            self.contents = Mutex(contents)
        }
    }

    private let shared: Shared
    private let doorbell: Doorbell
    private let thread: Thread

    /// `make` receives the event loop, and a closure that any thread can call to have `service()` run.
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
