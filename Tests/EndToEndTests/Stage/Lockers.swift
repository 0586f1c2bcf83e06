import Foundation

enum Kernel {
    /// True if the kernel reports the wait status of a process that is not the caller's child, as Linux does from 6.15.
    static let tellsHowAnyProcessEnded: Bool = {
        guard ProcessInfo.processInfo.environment["XLULL_OLD_KERNEL"] == nil else { return false }
        let version = contents(of: "/proc/sys/kernel/osrelease").split { !$0.isNumber }.compactMap { Int($0) }
        return !version.lexicographicallyPrecedes([6, 15])
    }()
}

/// Delays a lock command, so that a test can act between the start of the command and the start of the locker.
struct Gate {
    private let stage: Stage

    /// Makes a gate that is open.
    init(on stage: Stage) {
        self.stage = stage
    }

    /// Returns a lock command that waits while the gate is shut, and then execs `locker`.
    func before(_ locker: String) -> String {
        "ulimit -c 0; while test -e ~/gate; do touch ~/waiting; sleep 0.05; done; exec \(locker)"
    }

    var isWaitedAt: Bool { stage.has("waiting") }

    func shut() throws {
        try stage.write("gate", "")
    }

    func awaitCommand() throws {
        try until("the lock command") { isWaitedAt }
    }

    func open() {
        stage.remove("gate")
    }
}

extension Stage {
    /// Writes a policy under which only unlocking this locker reveals the red windows, and returns the policy's path.
    func sealingPolicy(locker: String) throws -> String {
        try write("policy.conf", "locker = \(locker)\n[protect records]\nclass = records\nreveal = unlock\n")
    }

    /// Returns a command for an i3lock that accepts any password. Ending i3lock with a signal is no substitute, because
    /// it would exit before it gives the focus back.
    func lenientI3lock() throws -> String {
        try preloading("password").joined(separator: " ") + " i3lock -n -c 0000ff"
    }

    /// Waits for i3lock's event loop to start, and types a password. i3lock forgets a password that it has accepted
    /// before then. The loop has started once /proc shows an epoll watch among i3lock's descriptors.
    func typePassword() throws {
        try until("i3lock's event loop") {
            processes(named: "i3lock").contains { pid in
                (3..<32).contains { contents(of: "/proc/\(pid)/fdinfo/\($0)").contains("tfd:") }
            }
        }
        try x.tap("p")
        try x.tap("Return")
    }

    /// Signals the locker that a command runs.
    func signal(_ number: Int32, toLockerOf command: String) throws {
        let name = ["xsecurelock", "xtrlock"].first(where: command.contains) ?? "i3lock"
        try signal(number, toAll: name)
    }
}
