import Glibc

/// A thread that takes no signals, so that a host program's signals go to its own threads.
package struct Thread: Sendable {
    private final class Start {
        let body: @Sendable () -> Void

        init(_ body: @escaping @Sendable () -> Void) {
            self.body = body
        }
    }

    /// The C library caches up to 40 MB of ended threads' stacks. This stack is larger, so that it is freed at the
    /// join.
    private static let stackSize = 48 << 20

    private let id: pthread_t

    package init(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
        // A new thread inherits the signal mask of the thread that creates it.
        var all = sigset_t()
        var before = sigset_t()
        sigfillset(&all)
        pthread_sigmask(SIG_BLOCK, &all, &before)
        defer { pthread_sigmask(SIG_SETMASK, &before, nil) }
        var id = pthread_t()
        let start = Unmanaged.passRetained(Start(body))
        let run: @convention(c) (UnsafeMutableRawPointer?) -> UnsafeMutableRawPointer? = { argument in
            if let argument { Unmanaged<Start>.fromOpaque(argument).takeRetainedValue().body() }
            return nil
        }
        var attributes = pthread_attr_t()
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstacksize(&attributes, Self.stackSize)
        let code = pthread_create(&id, &attributes, run, start.toOpaque())
        guard code == 0 else {
            start.release()
            throw SystemError(code: code)
        }
        self.id = id
    }

    package func join() {
        pthread_join(id, nil)
    }

    /// Detaches the thread, which must not be joined afterwards.
    func detach() {
        pthread_detach(id)
    }
}
