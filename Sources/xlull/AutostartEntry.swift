import IdleCore
import Linux

/// A program that XDG autostart will start with this desktop.
struct AutostartEntry {
    private static let sizeLimit = 1 << 20

    let path: String
    let command: Command

    /// What `XDG_CURRENT_DESKTOP` calls this desktop.
    static var desktopNames: [String] { list(Process.variable("XDG_CURRENT_DESKTOP"), separatedBy: ":") }
    static var usersFolder: String {
        Process.variable("XDG_CONFIG_HOME") ?? "\(Process.variable("HOME") ?? "")/.config"
    }

    /// Returns the entries that apply to this desktop. A user's file overrides a system file of the same name.
    static func all(isInstalled: (String) -> Bool) -> [AutostartEntry] {
        let folders = [usersFolder] + list(Process.variable("XDG_CONFIG_DIRS") ?? "/etc/xdg", separatedBy: ":")
        var seen: Set<String> = []
        return folders.map { $0 + "/autostart" }.flatMap { folder in
            Files.names(in: folder).filter { $0.hasSuffix(".desktop") && seen.insert($0).inserted }.sorted()
                .compactMap { AutostartEntry(path: "\(folder)/\($0)", isInstalled: isInstalled) }
        }
    }

    private init?(path: String, isInstalled: (String) -> Bool) {
        let keys = Self.keys(in: String(decoding: (try? Files.read(path, limit: Self.sizeLimit)) ?? [], as: UTF8.self))
        func namesThisDesktop(_ key: String) -> Bool? {
            keys[key].map { Self.list($0, separatedBy: ";").contains(where: Self.desktopNames.contains) }
        }
        guard keys["Hidden"] != "true", namesThisDesktop("OnlyShowIn") != false, namesThisDesktop("NotShowIn") != true,
            let line = keys["Exec"], let program = Command.shell(line).firstWord,
            isInstalled(program), isInstalled(keys["TryExec"] ?? program)
        else { return nil }
        self.path = path
        command = .shell(line)
    }

    /// Returns the keys and values of the file's `[Desktop Entry]` group.
    private static func keys(in text: String) -> [String: String] {
        let lines = text.split(whereSeparator: \.isNewline).map { $0.trimmed }
        let group = lines.drop { !$0.hasSuffix("[Desktop Entry]") }.dropFirst().prefix { !$0.hasPrefix("[") }
        let pairs = group.compactMap { $0.splitOnce(at: "=") }.map { ($0.before.trimmed, $0.after.trimmed) }
        return Dictionary(pairs) { _, last in last }
    }

    private static func list(_ text: String?, separatedBy separator: Character) -> [String] {
        (text ?? "").split(separator: separator).map(String.init)
    }
}
