import CLinux
import Glibc

/// A pidfd for one process. It keeps referring to that process even after the pid has been reused.
package struct ProcessHandle {
    package enum Fate {
        /// The exit status as a shell reports it, or nil if the kernel will never provide it.
        case ended(status: Int?)
        /// The process has not been reaped yet, and until then only its parent can learn the exit status.
        case untold
    }

    private let pid: Int
    private let pidfd: Descriptor

    package init(pid: Int) throws(SystemError) {
        self.pid = pid
        pidfd = try Descriptor { xlull_pidfd_open(pid_t(pid)) }
    }

    /// The handler is called when the process ends, and on some kernels again when it is reaped.
    package func watch(on loop: EventLoop, _ handler: @escaping () -> Void) -> EventLoop.Watch {
        loop.watch(pidfd, trigger: .edge, handler)
    }

    /// Waits up to `limit` for the process to end, and returns true if it has ended.
    func awaitEnd(within limit: Duration) -> Bool {
        awaitReady(pidfd.number, within: limit)
    }

    /// What is known of the exit status. Valid only after the process has ended.
    package var fate: Fate {
        // /proc is read first. Its answer is about this process only if the process is still unreaped afterwards, since
        // the pid could otherwise have been reused.
        let zombieStatus = Process(pid: pid).zombieWaitStatus
        let isReaped = xlull_pidfd_signal(pidfd.number, 0) != 0 && errno == ESRCH
        guard let status = isReaped ? xlull_pidfd_wait_status(pidfd.number) : zombieStatus else { return .untold }
        return .ended(status: status < 0 ? nil : Int(xlull_shell_status(status)))
    }

    /// The exit status of a process that has ended, or nil if the kernel does not provide it at present.
    package var status: Int? {
        if case .ended(let status) = fate { status } else { nil }
    }

    /// Sends SIGTERM, or SIGKILL if `forcibly` is true.
    package func end(forcibly: Bool) {
        xlull_pidfd_signal(pidfd.number, forcibly ? SIGKILL : SIGTERM)
    }
}
