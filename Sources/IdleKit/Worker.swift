internal import Linux

/// Something with descriptors in an event loop.
protocol Serviced: AnyObject, SendableMetatype {
    /// Deals with all that has happened. It must not wait.
    func service()
}

/// Keeps a state up to date from a thread of its own, and lends it to callers under the same lock.
final class Worker<State: Serviced>: Sendable {
    private struct Shared {
        let loop: EventLoop
        let state: State
        var isWanted = true
    }

    private let shared: Guarded<Shared>
    private let doorbell: Doorbell
    private let thread: Thread

    /// `make` is given the loop, and a way to have `service()` called from any thread.
    init(_ make: (EventLoop, @escaping @Sendable () -> Void) throws -> State) throws(IdleError) {
        let loop = try translating { try EventLoop() }
        do throws(IdleError) {
            let doorbell = try translating { try Doorbell(on: loop) }
            let shared = Guarded(Shared(loop: loop, state: try translating { try make(loop) { doorbell.ring() } }))
            let descriptor = loop.descriptor
            thread = try translating { try Thread { Self.serve(shared, descriptor) } }
            (self.shared, self.doorbell) = (shared, doorbell)
        } catch {
            loop.forgetAll()
            throw error
        }
    }

    deinit {
        shared.with { $0.isWanted = false }
        doorbell.ring()
        thread.join()
        shared.with { $0.loop.forgetAll() }
    }

    func use<Result>(_ body: (State) -> Result) -> Result {
        shared.with { shared in
            Signals.withoutBrokenPipe {
                shared.state.service()
                defer { shared.state.service() }
                return body(shared.state)
            }
        }
    }

    private static func serve(_ shared: Guarded<Shared>, _ descriptor: Int32) {
        var isWanted = true
        while isWanted {
            _ = awaitReady(descriptor, within: nil)
            shared.with { shared in
                shared.loop.turn(waits: false)
                shared.state.service()
                isWanted = shared.isWanted
            }
        }
    }
}
