import IdleCore
import Linux

/// Tells which program owns a resource id, and caches the answer until it is told to forget.
struct ClientDirectory {
    private let connection: XConnection
    private let jobOf: (Process) -> JobID?
    /// True if the pids that the server reports are valid here. If the server is in another container or on another
    /// machine, a client's pid would name an unrelated local process.
    private let sharesPids: Bool
    private var known: [UInt32: XClient] = [:]

    init(_ connection: XConnection, jobOf: @escaping (Process) -> JobID?) {
        self.connection = connection
        self.jobOf = jobOf
        sharesPids = connection.serverPid != nil
    }

    /// Returns nil if the server has to be asked and is stalled.
    mutating func client(owning resource: UInt32) -> XClient? {
        let id = connection.owner(of: resource)
        if let client = known[id] { return client }
        var client = XClient(id: id, pid: connection.pid(of: id))
        guard !connection.isStalled else { return nil }
        if sharesPids, let process = client.pid.map(Process.init) {
            client.processName = process.isRunning ? process.name : nil
            client.job = jobOf(process)
        }
        known[id] = client
        return client
    }

    mutating func forget(_ id: UInt32) {
        known[id] = nil
    }

    mutating func forgetAll() {
        known = [:]
    }
}
