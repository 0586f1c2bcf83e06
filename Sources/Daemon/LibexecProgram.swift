import Linux

/// A helper program under `libexec`, which does work whose cost in memory the daemon should not bear.
package struct LibexecProgram: Sendable {
    /// The folders to search, relative to xlull's own: first that of an installation, then that of a build or a
    /// tarball.
    private static let folders = ["../libexec/xlull", "."]

    /// The painter. Its path is looked up only once, because its folder may be on a network share that hangs later.
    package static let painter: LibexecProgram = LibexecProgram("xlull-painter")

    let name: String
    /// The program's path, or nil if the program is not installed.
    package let path: String?

    package init(_ name: String) {
        self.name = name
        path = Self.folders.map { "\(Process.programFolder ?? "")/\($0)/\(name)" }.first(where: Files.isProgram)
    }

    package var absence: String { "\(name) is not in \(Process.programFolder ?? "")/\(Self.folders[0])" }
}
