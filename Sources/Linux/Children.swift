import CLinux
import Glibc

/// The one place that starts and reaps processes.
package enum Children {
    package struct Ended {
        package let pid: Int
        package let group: Int
        /// As a shell reports it.
        package let status: Int
    }

    package enum Signal {
        case hangUp, terminate, kill

        fileprivate var number: Int32 {
            switch self {
            case .hangUp: SIGHUP
            case .terminate: SIGTERM
            case .kill: SIGKILL
            }
        }
    }

    /// The number under which a child finds the descriptor that it is handed. A script may close it for a locker that
    /// closes it again later, so it must be one that the locker has not used by then. dash takes only one digit.
    package static let handedDescriptor: Int32 = 9

    /// What a child leaves behind becomes this process's child, so a locker that forks can be followed.
    package static func adoptOrphans() {
        xlull_become_subreaper()
    }

    /// Starts a program with default signals, no input, and no other descriptor than stdout, stderr and `handing`.
    /// Returns its pid, which with `inOwnGroup` is also that of a new process group.
    ///
    /// Nothing waits for the program's file. If that cannot be run, the child exits with 126 or 127, as in a shell.
    package static func start(
        _ program: String, arguments: [String], environment: [String], handing: Descriptor? = nil,
        output: CapturedOutput? = nil, receipt: MemoryStore.Receipt? = nil, inOwnGroup: Bool = true
    ) throws(SystemError) -> Int {
        // A locker that prints a line must neither wait for a reader, nor die for the lack of one.
        let streams = [Output.standard, .error].map { $0.isBeingRead ? $0.rawValue : -1 }
        let descriptors = xlull_child_descriptors(
            output: output?.file.number ?? streams[0], errors: streams[1], handed: handing?.number ?? -1,
            handed_as: handedDescriptor)
        let receipt = receipt?.form ?? xlull_receipt(file: -1, offset: 0, number: 0)
        let pid = try check {
            withCStrings(arguments) { arguments in
                withCStrings(environment) { xlull_start(program, arguments, $0, descriptors, receipt, inOwnGroup) }
            }
        }
        return Int(pid)
    }

    /// Runs a program and waits for it, so this is not for the daemon. Nil if it cannot be run, or takes too long.
    package static func output(of words: [String], within limit: Duration) -> String? {
        guard let output = try? CapturedOutput(),
            let pid = try? start(words[0], arguments: words, environment: Process.environment, output: output)
        else { return nil }
        let hasEnded = (try? ProcessHandle(pid: pid))?.awaitEnd(within: limit) ?? false
        end(group: pid, by: .kill)
        waitpid(pid_t(pid), nil, 0)
        return hasEnded ? output.text : nil
    }

    /// Replaces this process. It returns only if it could not.
    package static func become(_ arguments: [String]) -> SystemError {
        withCStrings(arguments) { pointers in
            execvp(arguments[0], pointers)
            return SystemError(code: errno)
        }
    }

    /// Reaps this child if it has ended, or with nil any that has.
    package static func reapOne(_ wanted: Int? = nil) -> Ended? {
        let pid = xlull_ended_child(pid_t(wanted ?? 0))
        guard pid > 0 else { return nil }
        let group = getpgid(pid)
        var status: Int32 = 0
        waitpid(pid, &status, 0)
        return Ended(pid: Int(pid), group: Int(group), status: Int(xlull_shell_status(status)))
    }

    package static func hasMembers(group: Int) -> Bool {
        // A setuid locker is there, and may not be signalled.
        kill(-pid_t(group), 0) == 0 || errno == EPERM
    }

    package static func end(group: Int, by signal: Signal) {
        kill(-pid_t(group), signal.number)
    }

    private static func withCStrings<Result>(_ strings: [String], _ body: ([UnsafeMutablePointer<CChar>?]) -> Result)
        -> Result
    {
        let pointers = strings.map { strdup($0) }
        defer { for pointer in pointers { free(pointer) } }
        return body(pointers + [nil])
    }
}
