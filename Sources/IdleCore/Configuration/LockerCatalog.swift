/// The screen lockers that xlull knows by name. To support a new locker, add a row.
package enum LockerCatalog {
    /// All known lockers. Those that xlull may choose by itself are in order of preference.
    package static let all: [LockerProfile] =
        [
            LockerProfile(name: "xsecurelock", lifetime: .oneLock, command: ["xsecurelock"], prompting: .motion),
            LockerProfile(name: "i3lock", lifetime: .oneLock, command: ["i3lock", "-n"], quirks: [.givesFocusBack]),
            LockerProfile(name: "slock", lifetime: .oneLock, command: ["slock"]),
            LockerProfile(name: "xtrlock", lifetime: .oneLock, command: ["xtrlock", "-b"]),
            LockerProfile(name: "xlock", lifetime: .oneLock, command: ["xlock"]),
            LockerProfile(name: "alock", lifetime: .oneLock),
            LockerProfile(name: "sxlock", lifetime: .oneLock),
            LockerProfile(name: "sflock", lifetime: .oneLock),
        ] + desktops

    /// Prefixes of the names of programs that could be mistaken for a locker, but lock nothing: xsecurelock's dimmer,
    /// Plasma's log-out screen and GNOME's helpers.
    static let lookalikes = ["dimmer", "ksmserver-logou", "gnome-shell-"]

    /// The kernel cuts a process's name to this many bytes.
    static let processNameLimit = 15

    package static let shells: [String] = ["sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "csh", "tcsh", "busybox"]

    /// Shells and interpreters. Any program may run under one of these names, with or without a version number.
    private static let interpreters =
        shells + [
            "env", "python", "pypy", "perl", "ruby", "node", "nodejs", "gjs", "lua", "luajit", "tclsh", "wish", "java",
            "php", "guile", "electron",
        ]

    /// The lock commands that need no other program running. The first one installed is the default.
    package static var commands: [[String]] { all.filter { $0.lifetime == .oneLock }.compactMap { $0.command } }

    /// The locker that a program, a process or a window class of this name belongs to.
    package static func profile(named name: String) -> LockerProfile? {
        let name = name.lowercased()
        guard !lookalikes.contains(where: name.hasPrefix) else { return nil }
        return all.first { row in
            guard row.lifetime == .session else { return name == row.name }
            return name.hasPrefix(row.name.prefix(processNameLimit)) || row.isHelper(named: name)
        }
    }

    /// Returns the locker of this name if it stays for the whole session, and otherwise nil.
    package static func resident(named name: String) -> LockerProfile? {
        profile(named: name).flatMap { $0.lifetime == .session ? $0 : nil }
    }

    static func isInterpreter(_ name: String) -> Bool {
        interpreters.contains { name.hasPrefix($0) && name.dropFirst($0.count).allSatisfy("0123456789.".contains) }
    }
}

extension LockerProfile {
    func isHelper(named name: String) -> Bool {
        helper.map { name.hasPrefix($0.prefix(LockerCatalog.processNameLimit)) } ?? false
    }
}
