import Linux

/// A program under `libexec`, which does what the daemon should not pay for.
package struct LibexecProgram: Sendable {
    /// From xlull's folder: where a helper is installed, and where it is in a build folder or a tarball.
    private static let folders = ["../libexec/xlull", "."]

    /// It is looked for once, since its folder may be on a share that hangs later.
    package static let painter: LibexecProgram = LibexecProgram("xlull-painter")

    let name: String
    /// Nil if it is not installed.
    package let path: String?

    package init(_ name: String) {
        self.name = name
        path = Self.folders.map { "\(Process.programFolder ?? "")/\($0)/\(name)" }.first(where: Files.isProgram)
    }

    package var absence: String { "\(name) is not in \(Process.programFolder ?? "")/\(Self.folders[0])" }
}
