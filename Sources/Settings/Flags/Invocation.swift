import IdleCore

/// What a command line asks for.
package struct Invocation: Equatable, Sendable {
    package enum Action: Equatable, Sendable {
        case run
        case check
        case windows
        case pick(for: Duration?)
        /// Print this, and exit.
        case print(String)
        case request(Request)
        case inhibit(reason: String, program: [String])
    }

    package static let version: String = "0.1.0"

    package internal(set) var action: Action = .run
    package internal(set) var sources: Sources = Sources()
    package internal(set) var format: OutputFormat = .text
    package internal(set) var isVerbose: Bool = false
    /// What there is to say about another tool's flags.
    package private(set) var notices: [String] = []

    package var hasSettings: Bool { sources != Sources() }

    init() {}

    /// `arguments` starts with the program's name, which can choose a dialect.
    package init(arguments: [String]) throws(UsageError) {
        let translation = try Dialect.translate(Array(arguments.dropFirst()), runAs: arguments.first ?? "")
        self = try ArgumentParser.parse(translation.arguments)
        notices = translation.notices
    }
}
