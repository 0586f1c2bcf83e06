/// Where a value was written.
package enum Origin: Hashable, Sendable {
    case flag
    /// Added to a running daemon's settings, by `--set` or by the partner.
    case layer
    case file(String, line: Int)
    /// Not written anywhere: a policy implies it.
    case policy(String)

    var text: String {
        switch self {
        case .flag: "command line"
        case .layer: "--set"
        case .file(let path, let line): "\(path):\(line)"
        case .policy(let path): "implied by \(path)"
        }
    }

    /// The origin without a line number, so that it is the same for all lines of one file.
    var source: String {
        switch self {
        case .flag: "command line"
        case .layer: "--set"
        case .file(let path, _), .policy(let path): path
        }
    }
}
