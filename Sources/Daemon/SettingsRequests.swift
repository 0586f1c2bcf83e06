import Desktop
import IdleCore
import Linux
import Settings

/// The requests about the settings that are waiting for files, which may be on a network share that hangs.
///
/// A background task rehearses each request on a copy of the settings, and records what the system answered (files and
/// environment). The loop then serves the request from those recorded answers, without blocking.
struct SettingsRequests {
    struct Finished {
        let request: Request
        /// The client that made the request, or nil if the request comes from a signal.
        let client: Client?
        /// The recorded answers, or nil if the files were not read in time.
        let machine: RememberedEnvironment?
    }

    /// The state of one rehearsal. Only the background task touches it until that task has ended.
    private struct Rehearsal: @unchecked Sendable {
        let machine = RememberedEnvironment(SystemEnvironment())
        var settings: RunningSettings
    }

    private struct Entry {
        let request: Request
        let client: Client?
        let task: BackgroundTask<Rehearsal>
        let watch: EventLoop.Watch
        /// When the request times out, or nil once it has failed for taking too long.
        var limit: Instant?
    }

    /// How long `add` waits for its task. Files on a local disk are read within this time, so such requests are served
    /// in the order in which they came.
    private static let usualTime: Duration = .milliseconds(20)
    private static let patience: Duration = .seconds(5)
    /// The most requests that may wait at once. Each occupies a thread for as long as its file hangs.
    private static let mostWaiting = 64

    private let loop: EventLoop
    private var entries: [Entry] = []
    private var unstarted: [Finished] = []

    init(on loop: EventLoop) {
        self.loop = loop
    }

    var deadline: Instant? { unstarted.isEmpty ? entries.compactMap { $0.limit }.min() : .now }

    mutating func add(_ request: Request, for client: Client?, to settings: RunningSettings) {
        var rehearsal = Rehearsal(settings: settings)
        rehearsal.settings = settings.moved(to: rehearsal.machine)
        let work: @Sendable () -> Rehearsal = { [rehearsal] in
            var settings = rehearsal.settings
            _ = settings.serve(request, for: client)
            settings.rehearseEnds()
            return rehearsal
        }
        // Requests that read files may fill only half the queue, so that other requests are served while files hang.
        let limit = request == .reload || request == .check ? Self.mostWaiting / 2 : Self.mostWaiting
        guard entries.count < limit, let task = try? BackgroundTask(work) else {
            return unstarted.append(Finished(request: request, client: client, machine: nil))
        }
        if entries.isEmpty { _ = task.result(within: Self.usualTime) }
        entries.append(
            Entry(
                request: request, client: client, task: task, watch: task.watch(on: loop),
                limit: .now + Self.patience))
    }

    mutating func takeFinished() -> Finished? {
        entries.removeAll { $0.limit == nil && $0.task.result() != nil }
        let index = entries.firstIndex {
            $0.limit != nil && ($0.task.result() != nil || Instant.now.hasReached($0.limit))
        }
        guard let index else { return unstarted.popLast() }
        let entry = entries[index]
        let machine = entry.task.result()?.machine
        if machine == nil { entries[index].limit = nil } else { entries.remove(at: index) }
        return Finished(request: entry.request, client: entry.client, machine: machine)
    }
}
