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

    /// For a library's own thread: the host's signals go to the host's threads, and a write to a server that has
    /// gone fails and does not raise SIGPIPE.
    package static func blockAllInThisThread() {
        var all = sigset_t()
        sigfillset(&all)
        pthread_sigmask(SIG_BLOCK, &all, nil)
    }
}
