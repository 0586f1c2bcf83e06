import CLinux

/// The end of the pipe that the handler writes to. It is set once, before the handler is installed.
private nonisolated(unsafe) var signalPipe: Int32 = -1

/// Turns signals into calls from the loop.
///
/// It uses a handler and not a signalfd, so that SIGTERM ends the process even while the loop is stuck in a call to a
/// stopped X server: the handler sets an alarm, and nothing catches that.
package enum Signals {
    package enum Meaning {
        case childEnded, reload, terminate
    }

    package static func deliver(on loop: EventLoop, to handler: @escaping (Meaning) -> Void) throws(SystemError) {
        let (reading, writing) = try Descriptor.pipe()
        signalPipe = shim_duplicate(writing.number)
        shim_ignore_signal(SIGPIPE)
        shim_ignore_signal(SIGXFSZ)
        signal(SIGALRM, nil)
        for number in [SIGCHLD, SIGHUP, SIGINT, SIGTERM] {
            signal(number) { number in
                let saved = shim_errno()
                var byte = UInt8(number)
                if number == SIGINT || number == SIGTERM { alarm(5) }
                write(signalPipe, &byte, 1)
                __errno_location().pointee = saved
            }
        }
        var none = sigset_t()
        sigprocmask(SIG_SETMASK, &none, nil)
        loop.watch(reading.number) {
            for byte in (try? reading.read(upTo: 64)) ?? [] {
                handler(byte == SIGCHLD ? .childEnded : byte == SIGHUP ? .reload : .terminate)
            }
        }
    }

    /// For a library, which may not change how its host handles signals: a write in `body` to a server that has gone
    /// fails, and does not raise SIGPIPE.
    package static func withoutBrokenPipe<Result>(_ body: () -> Result) -> Result {
        var (pipe, before, noWait) = (sigset_t(), sigset_t(), timespec())
        sigaddset(&pipe, SIGPIPE)
        pthread_sigmask(SIG_BLOCK, &pipe, &before)
        defer {
            if sigismember(&before, SIGPIPE) == 0 { sigtimedwait(&pipe, nil, &noWait) }
            pthread_sigmask(SIG_SETMASK, &before, nil)
        }
        return body()
    }
}
