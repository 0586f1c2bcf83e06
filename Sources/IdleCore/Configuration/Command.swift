/// A command to run. xlull passes facts to it in the environment, and never substitutes them into its text.
package enum Command: Equatable, Sendable {
    /// A line for `/bin/sh -c`.
    case shell(String)
    /// A line for `/bin/sh -c` that comes from a policy, or is `Polkit.prompt`. It gets a clean environment, because
    /// environment variables can switch a locker's password off.
    case system(String)
    /// A program and its arguments, with no shell.
    case program([String])

    package static let systemPath: String = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

    /// Programs and D-Bus names that only forward a request to lock, to whichever resident locker is running.
    private static let goBetweens = [
        "xflock4", "xdg-screensaver", "dm-tool", "loginctl", "org.freedesktop.ScreenSaver",
    ]

    package var isPolicys: Bool {
        if case .system = self { true } else { false }
    }

    /// The command as a line for a shell, which is how messages show it.
    package var text: String {
        switch self {
        case .shell(let line), .system(let line): line
        case .program(let words): words.map { $0.shellQuoted }.joined(separator: " ")
        }
    }

    /// The command line, prefixed with `exec` if it is one simple command. Debian's shell would otherwise stay as the
    /// locker's parent, and before Linux 6.15 only a process's parent learns how the process ended.
    package var textWithoutShell: String {
        let builtins = ["exec", "exit", "eval", "command", "kill", "source", ".", ":", "!"]
        let isPlain = !text.unicodeScalars.contains(where: ";&|(){}`\n".unicodeScalars.contains)
        let first = String(text.trimmed.prefix { $0 != " " && $0 != "\t" })
        return isPlain && !first.contains(where: "=$<>\\".contains) && !builtins.contains(first) ? "exec " + text : text
    }

    /// Every word of the command that may be a program's name. Paths are split at their slashes, and quotes are
    /// removed.
    package var names: [String] {
        let separators = " \t\n/;&|()'\"=".unicodeScalars
        return text.unicodeScalars.split(whereSeparator: separators.contains).map(String.init)
    }

    /// True if the command's words suggest that it suspends, hibernates or shuts down the machine. What a script does
    /// cannot be told from its name.
    package var namesSleep: Bool {
        let patterns = ["*suspend*", "*hibernate*", "hybrid-sleep", "zzz", "s2ram", "poweroff", "shutdown"].map(
            Glob.init)
        return Glob("*/sys/power/*").matches(text) || names.contains { name in patterns.contains { $0.matches(name) } }
    }

    var namesLocker: Bool { names.contains { LockerCatalog.profile(named: $0)?.lifetime == .oneLock } }

    /// Returns true if the command names this resident locker, or one of the `goBetweens`.
    package func mayLead(to resident: LockerProfile) -> Bool {
        names.contains {
            $0.hasPrefix(resident.name) || $0 == resident.service?.interface || Self.goBetweens.contains($0)
        }
    }

    /// The program that the command starts with, without its quotes, or nil if only a shell could tell which it is.
    package var firstWord: String? {
        switch self {
        case .program(let words): words.first
        case .shell(let line), .system(let line): Self.firstWord(of: line)
        }
    }

    private static func firstWord(of line: String) -> String? {
        var word = String.UnicodeScalarView()
        var rest = line.unicodeScalars.drop { $0 <= " " }
        while let scalar = rest.popFirst(), !endsWord(scalar) {
            switch scalar {
            case "'", "\"":
                guard let end = rest.firstIndex(of: scalar) else { return nil }
                if scalar == "\"", rest[..<end].contains(where: isSpecialInDoubleQuotes) { return nil }
                word.append(contentsOf: rest[..<end])
                rest = rest[end...].dropFirst()
            case "\\":
                guard let escaped = rest.popFirst(), escaped != "\n" else { return nil }
                word.append(escaped)
            default:
                if isSpecialOutsideQuotes(scalar) { return nil }
                word.append(scalar)
            }
        }
        return word.isEmpty ? nil : String(word)
    }

    private static func endsWord(_ scalar: Unicode.Scalar) -> Bool {
        scalar <= " " || ";&|".unicodeScalars.contains(scalar)
    }

    private static func isSpecialInDoubleQuotes(_ scalar: Unicode.Scalar) -> Bool {
        "\\$`".unicodeScalars.contains(scalar)
    }

    private static func isSpecialOutsideQuotes(_ scalar: Unicode.Scalar) -> Bool {
        "$`=(){}<>*?~!#[".unicodeScalars.contains(scalar)
    }
}
