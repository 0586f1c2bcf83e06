import Glibc

/// The end of the pipe that the handler writes to. It is set once, before the handler is installed.
private nonisolated(unsafe) var signalPipe: Int32 = -1

/// Turns signals into callbacks from the event loop.
///
/// A signal handler is used instead of a signalfd, so that SIGTERM ends the process even while the loop is stuck in a
/// call to a stopped X server. The handler sets an alarm, and the uncaught SIGALRM kills the process.
package enum Signals {
    package enum Meaning {
        case childEnded, reload, terminate

        fileprivate init(_ number: Int32) {
            switch number {
            case SIGCHLD: self = .childEnded
            case SIGHUP: self = .reload
            default: self = .terminate
            }
        }
    }

    /// The time from SIGTERM or SIGINT until the alarm kills the process. It is longer than an orderly exit waits for
    /// undo commands.
    private static let secondsToExit: UInt32 = 5

    /// Starts to catch signals, and returns the pipe in which they wait for `deliver`.
    package static func intercept() throws(SystemError) -> Descriptor {
        let (reading, writing) = try Descriptor.pipe()
        signalPipe = try check { fcntl(writing.number, F_DUPFD_CLOEXEC, 0) }
        signal(SIGPIPE, SIG_IGN)
        signal(SIGXFSZ, SIG_IGN)
        // A terminal may send SIGTTOU to stop a background job that prints to it.
        signal(SIGTTOU, SIG_IGN)
        signal(SIGALRM, SIG_DFL)
        for number in [SIGCHLD, SIGHUP, SIGINT, SIGTERM] {
            signal(number) { number in
                let saved = errno
                var byte = UInt8(number)
                if number == SIGINT || number == SIGTERM { alarm(Signals.secondsToExit) }
                write(signalPipe, &byte, 1)
                errno = saved
            }
        }
        var none = sigset_t()
        sigprocmask(SIG_SETMASK, &none, nil)
        return reading
    }

    package static func deliver(from pipe: Descriptor, on loop: EventLoop, to handler: @escaping (Meaning) -> Void)
        -> EventLoop.Watch
    {
        loop.watch(pipe) {
            for number in (try? pipe.read(upTo: 64)) ?? [] { handler(Meaning(Int32(number))) }
        }
    }

    /// Runs `body` so that a write to a server that has gone fails without raising SIGPIPE. This is for library code,
    /// which must not change how its host program handles signals.
    package static func withoutBrokenPipe<Result>(_ body: () -> Result) -> Result {
        var pipe = sigset_t()
        var before = sigset_t()
        var noWait = timespec()
        sigaddset(&pipe, SIGPIPE)
        pthread_sigmask(SIG_BLOCK, &pipe, &before)
        defer {
            if sigismember(&before, SIGPIPE) == 0 { sigtimedwait(&pipe, nil, &noWait) }
            pthread_sigmask(SIG_SETMASK, &before, nil)
        }
        return body()
    }
}
