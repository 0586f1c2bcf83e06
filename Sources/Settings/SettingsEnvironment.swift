/// The access to the system that reading the settings needs. This module makes no system call of its own.
package protocol SettingsEnvironment: AnyObject {
    func variable(_ name: String) -> String?
    /// Reads a whole file, but never more than `limit` bytes, and never waits on a device or an idle pipe.
    func file(at path: String, limit: Int) -> FileReading
    /// Whether a program, given by name or by path, can be run.
    func isInstalled(_ program: String) -> Bool
    /// The names of the user's processes on the display.
    var runningPrograms: [String] { get }
    /// Returns the value of an X resource, or nil if the resource is not set or there is no display.
    func resource(_ name: String, of program: String) -> String?
}

package enum FileReading: Equatable, Sendable {
    /// `isRootsAlone`: root owns the file and its folder, and nobody else may write to either.
    case contents([UInt8], isRootsAlone: Bool)
    case missing
    case tooLarge
    case unreadable(String)
}
