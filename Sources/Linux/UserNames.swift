import Glibc

/// The names of a few users. A directory service can take any time to answer, so a background task looks them up.
package final class UserNames {
    /// How long `awaitLookUp` waits, which is long enough for a directory service on the network.
    private static let patience: Duration = .milliseconds(250)
    /// The buffer size for `getpwuid_r`, which is far more than one line of the password file.
    private static let entrySizeLimit = 16384

    private let uids: [Int]
    private var names: [Int: String] = [:]
    private var inquiry: BackgroundTask<[Int: String]>?

    package init(of uids: [Int]) {
        self.uids = uids
    }

    /// Returns the user's name, or the uid as text if the name is not known. In that case the name is looked up again
    /// in the background, for the next call.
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
