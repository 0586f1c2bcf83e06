import Desktop
import IdleCore
import Linux
import Settings

/// The real files and environment, for `Settings`.
package final class SystemEnvironment: SettingsEnvironment {
    /// The connection that was opened to read X resources. `connect(to:)` reuses it, because an X server resets itself
    /// when its last client disconnects.
    private var connection: XConnection?

    package init() {}

    package func resource(_ name: String, of program: String) -> String? {
        connection = connection ?? (try? DisplayName().connect())
        return connection?.resource(name, of: program)
    }

    func connect(to display: DisplayName) throws(Failure) -> XConnection {
        if let connection = connection.take() { return connection }
        return try display.connect()
    }

    package func variable(_ name: String) -> String? {
        Process.variable(name)
    }

    package func file(at path: String, limit: Int) -> FileReading {
        do {
            let bytes = try Files.read(path, limit: limit)
            guard bytes.count <= limit else { return .tooLarge }
            let folder = String(path.dropLast(path.lastPathComponent.count))
            return .contents(bytes, isRootsAlone: Files.isRootsAlone(path) && Files.isRootsAlone(folder))
        } catch {
            return error.isMissing && !Files.exists(path) ? .missing : .unreadable(error.text)
        }
    }

    package func isInstalled(_ program: String) -> Bool {
        path(of: program) != nil
    }

    package var runningPrograms: [String] {
        (try? DisplayName()).map { Process.all.filter($0.isDisplay).map { $0.name } } ?? []
    }

    /// Returns the path at which a shell would find the program, or nil if the program is not installed.
    package func path(of program: String) -> String? {
        guard program.splitOnce(at: "/") == nil else { return Files.isProgram(program) ? program : nil }
        let folders = (variable("PATH") ?? Command.systemPath).split(separator: ":", omittingEmptySubsequences: false)
        return folders.map { "\($0.isEmpty ? "." : $0)/\(program)" }.first(where: Files.isProgram)
    }
}

extension Sources {
    package func resolve() throws(Failure) -> Resolved {
        do { return try load(from: SystemEnvironment()) } catch { throw Failure(.badUsage, error.text) }
    }
}
