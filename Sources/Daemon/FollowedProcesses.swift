import IdleCore
import Linux

/// Lockers' own processes, which are seldom xlull's children, and how they end.
final class FollowedProcesses {
    private let loop: EventLoop
    private let inbox: Inbox
    /// By pid.
    private var followed: [Int: (process: ProcessHandle, watch: EventLoop.Watch)] = [:]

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
        guard followed.removeValue(forKey: pid) != nil else { return }
        inbox.post(.followedProcessEnded(pid: pid, status.map { ProcessExit(status: $0) }))
    }

    private func look(at pid: Int) {
        switch followed[pid]?.process.fate {
        case .ended(let status): ended(pid, status: status)
        case .untold, nil: break
        }
    }
}
