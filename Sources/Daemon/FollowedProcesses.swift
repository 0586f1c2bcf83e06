import IdleCore
import Linux

/// Watches the lockers' own processes, which are seldom xlull's children, and reports how they end.
final class FollowedProcesses {
    private let loop: EventLoop
    private let inbox: Inbox
    /// The processes that are being watched, by pid.
    private var followed: [Int: (process: ProcessHandle, watch: EventLoop.Watch)] = [:]
    /// The followed processes that have ended, but whose exit status cannot be read until they are reaped.
    private var zombies: Set<Int> = []

    init(on loop: EventLoop, inbox: Inbox) {
        self.loop = loop
        self.inbox = inbox
    }

    func follow(_ pid: Int) {
        guard followed[pid] == nil else { return }
        guard let process = try? ProcessHandle(pid: pid) else {
            return inbox.post(.followedProcessEnded(pid: pid, nil))
        }
        followed[pid] = (process, process.watch(on: loop) { [weak self] in self?.look(at: pid) })
    }

    func end(_ pid: Int, forcibly: Bool) {
        followed[pid]?.process.end(forcibly: forcibly)
    }

    /// Reports the end of a process to the core. Does nothing if the process is not followed.
    func ended(_ pid: Int, status: Int?) {
        zombies.remove(pid)
        guard followed.removeValue(forKey: pid) != nil else { return }
        inbox.post(.followedProcessEnded(pid: pid, status.map { ProcessExit(status: $0) }))
    }

    /// Checks again for the zombies' exit statuses. Older kernels do not wake a pidfd when its process is reaped, so
    /// the exit of the script that wraps the locker serves as the cue.
    func lookAtZombies() {
        zombies.forEach(look)
    }

    private func look(at pid: Int) {
        switch followed[pid]?.process.fate {
        case .ended(let status): ended(pid, status: status)
        case .untold: if zombies.insert(pid).inserted { inbox.post(.followedProcessIsZombie(pid: pid)) }
        case nil: break
        }
    }
}
