import Glibc
import Synchronization

/// The names of a few users. A directory service can take any time to answer, so a thread of its own asks it.
package final class UserNames: Sendable {
    private struct State {
        var names: [Int: String] = [:]
        var isAsking = false
    }

    /// Long enough for a directory on the network.
    private static let patience: Duration = .milliseconds(250)
    /// Far more than one line of the password file.
    private static let entrySizeLimit = 16384

    private let uids: [Int]
    private let state = Mutex(State())

    package init(of uids: [Int]) {
        self.uids = uids
    }

    /// The number, for a user whose name is not known. The directory is then asked again, for the next time.
    package subscript(uid: Int) -> String {
        if let name = state.withLock({ $0.names[uid] }) { return name }
        startLookUp {}?.detach()
        return "\(uid)"
    }

    /// Returns when the names are known, or `patience` is up.
    package func awaitLookUp() {
        guard let finished = try? Doorbell() else { return }
        let thread = startLookUp { finished.ring() }
        finished.wait(atMost: Self.patience)
        if state.withLock({ $0.isAsking }) { thread?.detach() } else { thread?.join() }
    }

    /// Nil if one is under way.
    private func startLookUp(then finish: @escaping @Sendable () -> Void) -> Thread? {
        let wasAsking = state.withLock { state in
            defer { state.isAsking = true }
            return state.isAsking
        }
        guard !wasAsking else { return nil }
        let thread = try? Thread { [self] in
            for uid in uids {
                if let name = Self.lookUp(uid) { state.withLock { $0.names[uid] = name } }
            }
            state.withLock { $0.isAsking = false }
            finish()
        }
        if thread == nil { state.withLock { $0.isAsking = false } }
        return thread
    }

    private static func lookUp(_ uid: Int) -> String? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: entrySizeLimit) { buffer in
            var entry = passwd()
            var found: UnsafeMutablePointer<passwd>?
            guard let start = buffer.baseAddress else { return nil }
            getpwuid_r(uid_t(uid), &entry, start, buffer.count, &found)
            return found == nil ? nil : String(cString: entry.pw_name)
        }
    }
}
