import Daemon
import IdleCore
import Linux
import Settings

func run(_ arguments: [String]) throws(Failure) -> ExitStatus {
    let invocation: Invocation
    let machine = SystemEnvironment()
    do { invocation = try Invocation(arguments: arguments, on: machine) } catch { throw Failure(.badUsage, error.text) }
    if invocation.action == .run { Process.restartWithoutMallocCache() }
    let keeper = KeeperLink()
    switch invocation.action {
    case .run:
        return try Candidate.run(invocation, on: machine, keeper: keeper)
    case .check:
        return try Checkup.run(invocation)
    case .report:
        let helper = LibexecProgram("xlull-report")
        guard let path = helper.path else { throw Failure(.badUsage, helper.absence) }
        throw Failure(.badUsage, "cannot run \(path): \(Children.become([path] + invocation.report.words).text)")
    case .windows:
        return try WindowCommands.list(invocation)
    case .pick(let duration):
        return try WindowCommands.pick(for: duration)
    case .request(.bar):
        return try StatusBar.run(on: DisplayName())
    case .findDaemon:
        invocation.notices.forEach(complain)
        let display = try DisplayName()
        guard ControlClient(for: display) != nil else { throw Failure(noDaemonOn: display) }
        return .done
    case .print(let text):
        return Output.standard.line(text) ? .done : .failed
    case .request(let request):
        invocation.notices.forEach(complain)
        return try Errand(request: request, invocation: invocation, machine: machine, display: DisplayName()).run()
    case .inhibit(let reason, let program):
        ControlClient.inhibit(reason: reason, running: program)
    }
}

Process.openStandardStreams()
Process.useOneHeap()
do throws(Failure) {
    Process.exit(try run(CommandLine.arguments).rawValue)
} catch {
    complain(error.text)
    Process.exit(error.status.rawValue)
}
