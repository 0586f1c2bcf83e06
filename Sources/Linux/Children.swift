import CLinux
import Glibc

/// The one place that starts and reaps processes.
package enum Children {
    package struct Ended {
        package let pid: Int
        package let group: Int
        /// The exit status as a shell reports it, which is 128 + the signal's number for a child that was killed.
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

    /// The number under which a child finds the descriptor that it is handed. A script may close the descriptor on
    /// behalf of a locker that later closes it again, so the number must be one that the locker has not reused by then.
    /// It cannot be above 9, because dash accepts only one digit in a redirection.
    package static let handedDescriptor: Int32 = 9

    /// Makes this process a subreaper. Orphaned descendants then become its children, so a locker that forks can be
    /// followed.
    package static func adoptOrphans() {
        xlull_become_subreaper()
    }

    /// Starts a program with default signal handling, /dev/null as stdin, and no other descriptors than stdout, stderr
    /// and `handing`. Returns its pid, which with `inOwnGroup` is also the id of a new process group.
    ///
    /// The call does not wait for the program's file to be read. If the file cannot be run, the child exits with 126 or
    /// 127, as in a shell.
    package static func start(
        _ program: String, arguments: [String], environment: [String], handing: Descriptor? = nil,
        output: CapturedOutput? = nil, receipt: MemoryStore.Receipt? = nil, inOwnGroup: Bool = true
    ) throws(SystemError) -> Int {
        // A stream that nobody reads is replaced by /dev/null, so that a locker that prints neither blocks nor dies of
        // SIGPIPE.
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

    /// Runs a program and returns its output, or nil if it cannot be started or takes too long. The call blocks, so the
    /// daemon must not use it.
    package static func output(of words: [String], within limit: Duration) -> String? {
        guard let output = try? CapturedOutput(),
            let pid = try? start(words[0], arguments: words, environment: Process.environment, output: output)
        else { return nil }
        let hasEnded = (try? ProcessHandle(pid: pid))?.awaitEnd(within: limit) ?? false
        end(group: pid, by: .kill)
        waitpid(pid_t(pid), nil, 0)
        return hasEnded ? output.text : nil
    }

    /// Replaces this process with another program (exec). Returns only on failure.
    package static func become(_ arguments: [String]) -> SystemError {
        withCStrings(arguments) { pointers in
            execvp(arguments[0], pointers)
            return SystemError(code: errno)
        }
    }

    /// Reaps the child with the given pid if it has ended. If `wanted` is nil, reaps any one child that has ended.
    package static func reapOne(_ wanted: Int? = nil) -> Ended? {
        let pid = xlull_ended_child(pid_t(wanted ?? 0))
        guard pid > 0 else { return nil }
        let group = getpgid(pid)
        var status: Int32 = 0
        waitpid(pid, &status, 0)
        return Ended(pid: Int(pid), group: Int(group), status: Int(xlull_shell_status(status)))
    }

    package static func hasMembers(group: Int) -> Bool {
        // EPERM means that the group has a member which this process may not signal, such as a setuid locker.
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
