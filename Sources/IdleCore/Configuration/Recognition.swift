/// What a window's class or a process's name says of a program.
enum Recognition: Comparable {
    case stranger
    /// The name is the first word of a lock command. The same program may also show menus, as a desktop's shell does.
    case lockCommand
    /// The name is in `LockerCatalog`, or among the `known-locker` settings.
    case locker
}

extension Configuration {
    package var lockCommands: [Command] {
        [locker?.command, nowLocker?.command, timeoutLocker, fallbackLocker?.command].compactMap { $0 }
    }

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
