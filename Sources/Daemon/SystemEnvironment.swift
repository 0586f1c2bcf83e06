import IdleCore
import Linux
import Settings

/// The real files and environment, for `Settings`.
package final class SystemEnvironment: SettingsEnvironment {
    package init() {}

    package func variable(_ name: String) -> String? {
        Process.variable(name)
    }

    package func file(at path: String, limit: Int) -> FileReading {
        do {
            let bytes = try Files.read(path, limit: limit)
            let folder = path.parts(by: "/").dropLast().joined(separator: "/")
            return bytes.count > limit
                ? .tooLarge : .contents(bytes, isRootsAlone: Files.isRootsAlone(path) && Files.isRootsAlone(folder))
        } catch {
            return error.isMissing && !Files.exists(path) ? .missing : .unreadable(error.text)
        }
    }

    package func isInstalled(_ program: String) -> Bool {
        guard program.splitOnce(at: "/") == nil else { return Files.isProgram(program) }
        return (variable("PATH") ?? Jobs.systemPath).parts(by: ":").contains {
            Files.isProgram(($0.isEmpty ? "." : $0) + "/" + program)
        }
    }
}

extension Sources {
    package func resolve() throws(Failure) -> Resolved {
        do { return try load(from: SystemEnvironment()) } catch { throw Failure(.badUsage, error.text) }
    }
}
