import Glibc
import Synchronization

/// The names of a few users. A directory service can take any time to answer, so a thread of its own asks it, once.
package final class UserNames: Sendable {
    /// Long enough for a directory on the network, so that the first lines of a log have names too.
    private static let patience: Duration = .milliseconds(250)
    /// Far more than one line of the password file.
    private static let entrySizeLimit = 16384

    private let names = Mutex<[Int: String]>([:])

    /// Returns when the names are known, or `patience` is up.
    package init(of uids: [Int]) throws(SystemError) {
        let finished = try Doorbell()
        let thread = try Thread { [self] in
            for uid in uids {
                let name = Self.lookUp(uid)
                names.withLock { $0[uid] = name }
            }
            finished.ring()
        }
        thread.detach()
        finished.wait(atMost: Self.patience)
    }

    /// The number, for a user whose name is not known, or not yet.
    package subscript(uid: Int) -> String {
        names.withLock { $0[uid] } ?? "\(uid)"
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
