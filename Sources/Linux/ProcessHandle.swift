import CLinux
import Glibc

/// A hold on one process, which goes on meaning that process after its pid is used again.
package struct ProcessHandle {
    private let pidfd: Descriptor

    package init(pid: Int) throws(SystemError) {
        pidfd = try Descriptor { xlull_pidfd_open(pid_t(pid)) }
    }

    /// The handler is called once the process has ended.
    package func watch(on loop: EventLoop, _ handler: @escaping () -> Void) -> EventLoop.Watch {
        loop.watch(pidfd, trigger: .edge, handler)
    }

    /// Sends SIGTERM, or by force SIGKILL.
    package func end(forcibly: Bool) {
        xlull_pidfd_signal(pidfd.number, forcibly ? SIGKILL : SIGTERM)
    }
}
