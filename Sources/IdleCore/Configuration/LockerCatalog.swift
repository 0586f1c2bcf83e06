/// All that xlull knows of one locker.
package struct LockerProfile: Equatable, Sendable {
    package enum Lifetime: Sendable {
        /// Ending its process unlocks the screen.
        case oneLock
        /// It unlocks by its own means, and its helpers' names start with its own.
        case session
    }

    package enum Habit: Sendable {
        /// It exits if `org.freedesktop.ScreenSaver` is taken.
        case wantsService
        /// After the password it asks the window manager to activate the window that had the focus. No other client
        /// hears that request.
        case givesFocusBack
        /// It tells a lock from a blank screen, in `_SCREENSAVER_STATUS` on the root window.
        case tellsWhetherLocked
    }

    /// Its process's name or its window's class, in lower case.
    package let name: String
    package let lifetime: Lifetime
    /// The arguments with which it locks and stays in the foreground. Nil if xlull never chooses it by itself.
    var arguments: [String]?
    package var habits: Set<Habit> = []
}

/// The screen lockers that xlull knows by name. A new locker is one more row.
package enum LockerCatalog {
    /// Of those that xlull may choose, the best comes first.
    package static let all: [LockerProfile] = [
        LockerProfile(name: "xsecurelock", lifetime: .oneLock, arguments: []),
        LockerProfile(name: "i3lock", lifetime: .oneLock, arguments: ["-n"], habits: [.givesFocusBack]),
        LockerProfile(name: "slock", lifetime: .oneLock, arguments: []),
        LockerProfile(name: "xtrlock", lifetime: .oneLock, arguments: ["-b"]),
        LockerProfile(name: "xlock", lifetime: .oneLock, arguments: []),
        LockerProfile(name: "alock", lifetime: .oneLock),
        LockerProfile(name: "sxlock", lifetime: .oneLock),
        LockerProfile(name: "sflock", lifetime: .oneLock),
        LockerProfile(name: "xscreensaver", lifetime: .session, habits: [.tellsWhetherLocked]),
        LockerProfile(name: "xfce4-screensaver", lifetime: .session),
        LockerProfile(name: "mate-screensaver", lifetime: .session, habits: [.wantsService]),
        LockerProfile(name: "cinnamon-screensaver", lifetime: .session),
        LockerProfile(name: "gnome-screensaver", lifetime: .session),
        LockerProfile(name: "light-locker", lifetime: .session, habits: [.wantsService]),
        LockerProfile(name: "kscreenlocker", lifetime: .session),
    ]

    /// xsecurelock's dimmer has the locker's window class, covers the screen, and locks nothing.
    static let lookalikes = ["dimmer"]

    /// The kernel cuts a process's name to this many bytes.
    fileprivate static let processNameLimit = 15

    /// Any program may run under one of these names, with or without a version number.
    private static let interpreters = [
        "sh", "ash", "bash", "dash", "ksh", "zsh", "fish", "csh", "tcsh", "busybox", "env", "python", "pypy", "perl",
        "ruby", "node", "nodejs", "gjs", "lua", "luajit", "tclsh", "wish", "java", "php", "guile", "electron",
    ]

    /// The lock commands that need no other program running. The first one installed is the default.
    package static var commands: [[String]] { all.compactMap { row in row.arguments.map { [row.name] + $0 } } }

    /// The locker that a program, a process or a window class of this name belongs to.
    package static func profile(named name: String) -> LockerProfile? {
        let name = name.lowercased()
        return all.first {
            $0.lifetime == .oneLock ? name == $0.name : name.hasPrefix($0.name.prefix(processNameLimit))
        }
    }

    /// Nil unless that locker stays for the whole session.
    package static func resident(named name: String) -> LockerProfile? {
        profile(named: name).flatMap { $0.lifetime == .session ? $0 : nil }
    }

    fileprivate static func isInterpreter(_ name: String) -> Bool {
        interpreters.contains { name.hasPrefix($0) && name.dropFirst($0.count).allSatisfy("0123456789.".contains) }
    }
}

/// What a window's class or a process's name says of a program.
enum Recognition: Comparable {
    case stranger
    /// A lock command starts with that name. The same program may show menus too, as a desktop's shell does.
    case lockCommand
    /// It is in the catalog, or among the `known-locker` settings.
    case locker
}

extension Configuration {
    package var lockCommands: [Command] { [locker, nowLocker, timeoutLocker, fallbackLocker].compactMap { $0 } }

    func recognize(_ name: String?) -> Recognition {
        guard let name = name?.lowercased(), !LockerCatalog.isInterpreter(name) else { return .stranger }
        let mayBeCutShort = name.utf8.count == LockerCatalog.processNameLimit
        func isName(_ whole: String) -> Bool {
            mayBeCutShort ? whole.lowercased().hasPrefix(name) : whole.lowercased() == name
        }
        if LockerCatalog.profile(named: name) != nil { return .locker }
        if knownLockers.contains(where: { isName($0.text) || $0.matches(name) }) { return .locker }
        return lockCommands.compactMap { $0.firstWord?.lastPathComponent }.contains(where: isName)
            ? .lockCommand : .stranger
    }
}
