import Foundation

enum Kernel {
    /// Linux 6.15 began to tell the wait status of a process that is not one's own child.
    static let tellsHowAnyProcessEnded: Bool = {
        guard ProcessInfo.processInfo.environment["XLULL_OLD_KERNEL"] == nil else { return false }
        let version = contents(of: "/proc/sys/kernel/osrelease").split { !$0.isNumber }.compactMap { Int($0) }
        return !version.lexicographicallyPrecedes([6, 15])
    }()
}

/// Holds a lock command back, so that a test has the time before the lock to itself.
struct Gate {
    private let stage: Stage

    /// It starts open.
    init(on stage: Stage) {
        self.stage = stage
    }

    /// A lock command that waits while the gate is shut, and then becomes the locker.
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
    /// A policy under which only the unlock of this locker reveals the red windows.
    func sealingPolicy(locker: String) throws -> String {
        try write("policy.conf", "locker = \(locker)\n[protect records]\nclass = records\nreveal = unlock\n")
    }

    /// A command for i3lock, which then takes any password. A signal would end it before it gives the focus back.
    func lenientI3lock() throws -> String {
        try run("gcc", "-shared", "-fPIC", "-o", "\(folder)/password.so", "\(Self.fixtures)/password.c")
        return "env LD_PRELOAD=\(folder)/password.so i3lock -n -c 0000ff"
    }

    /// i3lock forgets a password that it has taken before its event loop began, which shows as a watch of epoll's.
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
