import Control
import Glibc
import IdleCore
import Linux
import Report

func run(_ request: ReportRequest) throws(ReadError) -> ExitStatus {
    guard !request.paths.isEmpty || isatty(STDIN_FILENO) == 0 else {
        throw ReadError("--report needs a log: name its files, or pipe in journalctl -t xlull")
    }
    // The limit on open files is raised, because each desk may have a log of its own and all are read at the same time.
    var descriptors = rlimit()
    getrlimit(Int32(RLIMIT_NOFILE.rawValue), &descriptors)
    descriptors.rlim_cur = descriptors.rlim_max
    setrlimit(Int32(RLIMIT_NOFILE.rawValue), &descriptors)

    let files = (request.paths.isEmpty ? ["-"] : request.paths).map(LogFile.init)
    guard let report = try Report.read(files, for: request, now: Clocks.since1970.wholeMilliseconds) else {
        throw ReadError("no line is an event of xlull's audit log; see audit-log in 'man xlull'")
    }
    var isWritten = true
    report.write(as: request.form) { isWritten = isWritten && Output.standard.write(Array($0.utf8)) }
    guard isWritten else { throw ReadError("the report cannot be written") }
    return report.hasFindings ? .failed : .done
}

do throws(ReadError) {
    guard let request = ReportRequest(words: Array(CommandLine.arguments.dropFirst())) else {
        throw ReadError("this program is run by xlull --report")
    }
    Process.exit(try run(request).rawValue)
} catch {
    Output.error.line("xlull: \(error.text.printable)")
    Process.exit(ExitStatus.badUsage.rawValue)
}
