import IdleCore
import Linux

/// Lockers' own processes, which are seldom xlull's children, and how they end.
final class FollowedProcesses {
    private let loop: EventLoop
    private let inbox: Inbox
    /// By pid.
    private var followed: [Int: (process: ProcessHandle, watch: EventLoop.Watch)] = [:]
    /// Those that have ended, and have yet to be reaped.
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

    /// Nothing happens unless it is followed.
    func ended(_ pid: Int, status: Int?) {
        zombies.remove(pid)
        guard followed.removeValue(forKey: pid) != nil else { return }
        inbox.post(.followedProcessEnded(pid: pid, status.map { ProcessExit(status: $0) }))
    }

    /// Older kernels do not tell when a process is reaped. The end of the script round it does.
    func lookAtZombies() {
        zombies.forEach(look)
    }

    private func look(at pid: Int) {
        switch followed[pid]?.process.fate {
        case .ended(let status): ended(pid, status: status)
        case .untold: zombies.insert(pid)
        case nil: break
        }
    }
}
