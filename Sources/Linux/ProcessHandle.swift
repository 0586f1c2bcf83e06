import CLinux
import Glibc

/// A hold on one process, which goes on meaning that process after its pid is used again.
package struct ProcessHandle {
    package enum Fate {
        /// As a shell reports it, or nil if the kernel will never tell.
        case ended(status: Int?)
        /// Its parent has yet to reap it, and until then only the parent can know.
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

    /// Returns whether it has ended.
    func awaitEnd(within limit: Duration) -> Bool {
        awaitReady(pidfd.number, within: limit)
    }

    /// Of a process that has ended.
    package var fate: Fate {
        // What /proc says is of this process only if it is still not reaped afterwards.
        let zombieStatus = Process(pid: pid).zombieWaitStatus
        let isReaped = xlull_pidfd_signal(pidfd.number, 0) != 0 && errno == ESRCH
        guard let status = isReaped ? xlull_pidfd_wait_status(pidfd.number) : zombieStatus else { return .untold }
        return .ended(status: status < 0 ? nil : Int(xlull_shell_status(status)))
    }

    /// Of a process that has ended. Nil if the kernel does not tell now.
    package var status: Int? {
        if case .ended(let status) = fate { status } else { nil }
    }

    /// Sends SIGTERM, or by force SIGKILL.
    package func end(forcibly: Bool) {
        xlull_pidfd_signal(pidfd.number, forcibly ? SIGKILL : SIGTERM)
    }
}
