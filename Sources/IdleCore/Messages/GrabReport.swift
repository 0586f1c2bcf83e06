/// The two things that an X client can grab.
package struct Devices: OptionSet, Hashable, Sendable {
    package static let keyboard: Devices = Devices(rawValue: 1)
    package static let pointer: Devices = Devices(rawValue: 2)
    package static let both: Devices = [.keyboard, .pointer]

    package let rawValue: UInt8

    package init(rawValue: UInt8) {
        self.rawValue = rawValue
    }
}

/// A program's connection to the X server.
package struct XClient: Equatable, Sendable {
    /// The base of the client's resource ids. The server reuses it for the next client as soon as this client has gone.
    package var id: UInt32
    /// The process that opened the connection. It may have forked and ended since.
    package var pid: Int?
    /// The name of that process, or nil once the process has ended.
    package var processName: String?
    /// The job that the process descends from.
    package var job: JobID?

    package init(id: UInt32, pid: Int? = nil, processName: String? = nil, job: JobID? = nil) {
        self.id = id
        self.pid = pid
        self.processName = processName
        self.job = job
    }

    func isSameConnection(as other: XClient) -> Bool {
        id == other.id && pid == other.pid
    }
}

/// What the RECORD extension has seen of grabs. xlull never asks RECORD for input events.
package enum GrabReport: Equatable, Sendable {
    case connected(XClient)
    case granted(Devices, to: XClient)
    case refused(Devices, to: XClient)
    case released(Devices, by: UInt32)
    case disconnected(UInt32)
}

/// A process that was looked for by its name.
package struct NamedProcess: Equatable, Sendable {
    package var pid: Int
    package var name: String
    package var job: JobID?

    package init(pid: Int, name: String, job: JobID?) {
        self.pid = pid
        self.name = name
        self.job = job
    }
}
