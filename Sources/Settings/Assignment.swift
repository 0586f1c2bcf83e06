/// A key and its value, from a flag or a line.
package struct Assignment: Equatable, Sendable {
    var key: String
    var words: [String]
    var origin: Origin = .flag
    /// The value stood in a file without quotes round it. A flag's value never counts as bare, since the shell has
    /// taken its quotes away.
    var isBare: Bool = false
}
