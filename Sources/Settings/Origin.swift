/// Where a value was written.
package enum Origin: Hashable, Sendable {
    case flag
    /// Laid over a running daemon's settings.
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

    /// The same for all lines of one file.
    var source: String {
        switch self {
        case .flag: "command line"
        case .layer: "--set"
        case .file(let path, _), .policy(let path): path
        }
    }
}
