import Glibc

/// The names of a few users. A directory service can take any time to answer, so an errand asks it.
package final class UserNames {
    /// Long enough for a directory on the network.
    private static let patience: Duration = .milliseconds(250)
    /// Far more than one line of the password file.
    private static let entrySizeLimit = 16384

    private let uids: [Int]
    private var names: [Int: String] = [:]
    private var inquiry: BackgroundTask<[Int: String]>?

    package init(of uids: [Int]) {
        self.uids = uids
    }

    /// The number, for a user whose name is not known. The directory is then asked again, for the next time.
    package subscript(uid: Int) -> String {
        if names[uid] == nil { lookUp(within: .zero) }
        return names[uid] ?? "\(uid)"
    }

    /// Returns when the names are known, or `patience` is up.
    package func awaitLookUp() {
        lookUp(within: Self.patience)
    }

    private func lookUp(within limit: Duration) {
        if inquiry == nil {
            inquiry = try? BackgroundTask { [uids] in uids.reduce(into: [:]) { $0[$1] = Self.name(of: $1) } }
        }
        guard let found = inquiry?.result(within: limit) else { return }
        names.merge(found) { $1 }
        inquiry = nil
    }

    private static func name(of uid: Int) -> String? {
        withUnsafeTemporaryAllocation(of: CChar.self, capacity: entrySizeLimit) { buffer in
            var entry = passwd()
            var found: UnsafeMutablePointer<passwd>?
            guard let start = buffer.baseAddress else { return nil }
            getpwuid_r(uid_t(uid), &entry, start, buffer.count, &found)
            return found == nil ? nil : String(cString: entry.pw_name)
        }
    }
}
