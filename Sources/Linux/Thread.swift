import Glibc

/// A thread that takes no signals, so that a host program's signals go to its own threads.
package struct Thread: Sendable {
    private final class Start {
        let body: @Sendable () -> Void

        init(_ body: @escaping @Sendable () -> Void) {
            self.body = body
        }
    }

    private let id: pthread_t

    package init(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
        // A thread starts with the mask of the one that makes it.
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
        let code = pthread_create(&id, nil, run, start.toOpaque())
        guard code == 0 else {
            start.release()
            throw SystemError(code: code)
        }
        self.id = id
    }

    package func join() {
        pthread_join(id, nil)
    }

    /// Nobody will wait for it.
    func detach() {
        pthread_detach(id)
    }
}
