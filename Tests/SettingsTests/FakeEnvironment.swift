import IdleCore

@testable import Settings

/// A fake machine with the given files. At first, i3lock is its only installed program.
final class FakeEnvironment: SettingsEnvironment {
    static let userFile = "/home/u/.config/xlull/xlull.conf"

    var files: [String: FileReading] = [:]
    var programs: Set<String> = ["i3lock"]
    var runningPrograms: [String] = []
    var resources: [String: String] = [:]
    var variables = ["HOME": "/home/u"]

    init(user: String? = nil, policy: String? = nil) {
        self[Self.userFile] = user
        self[Sources.systemPolicy] = policy
    }

    subscript(path: String) -> String? {
        get { if case .contents(let bytes, _) = files[path] { String(decoding: bytes, as: UTF8.self) } else { nil } }
        set { files[path] = newValue.map { .contents(Array($0.utf8), isRootsAlone: true) } }
    }

    func variable(_ name: String) -> String? { variables[name] }
    func file(at path: String, limit: Int) -> FileReading { files[path] ?? .missing }
    func resource(_ name: String, of program: String) -> String? { resources["\(program).\(name)"] }
    func isInstalled(_ program: String) -> Bool { programs.contains(program) }

    func resolve(_ arguments: [String]) throws(UsageError) -> Resolved {
        try Invocation(arguments: arguments, on: self).sources.load(from: self)
    }

    /// The settings for a command line, written as for a shell.
    func settings(_ line: String = "") throws(UsageError) -> Configuration {
        try resolve(["xlull"] + ValueText.words(in: line)).configuration
    }

    /// Returns xlull's error message for a command line, or nil if the line is valid.
    func complaint(_ line: String) -> String? {
        do { _ = try settings(line) } catch { return error.text }
        return nil
    }
}

extension Invocation {
    init(arguments: [String]) throws(UsageError) {
        try self.init(arguments: arguments, on: FakeEnvironment())
    }
}
