import IdleCore

extension Configuration {
    /// Programs and names that only pass a lock on, to whichever resident locker is running.
    private static let goBetweens: [String] = [
        "xflock4", "xdg-screensaver", "dm-tool", "loginctl", "org.freedesktop.ScreenSaver",
    ]

    /// Whether the lock may be left to the resident locker of this name, where that is installed.
    package func locks(through resident: String) -> Bool {
        names(resident) || lockCommandWords.contains(where: Self.goBetweens.contains)
    }

    private func names(_ resident: String) -> Bool {
        lockCommandWords.contains { $0.hasPrefix(resident) } || knownLockers.contains { $0.matches(resident) }
    }

    /// One that finds the service taken exits, and the lock command would then lock nothing.
    func needsServiceForLocker(in environment: any SettingsEnvironment) -> Bool {
        let wanting = LockerCatalog.all.filter { $0.habits.contains(.wantsService) }.map { $0.name }
        return wanting.contains { names($0) || (locks(through: $0) && environment.isInstalled($0)) }
    }

    private var lockCommandWords: [String] { lockCommands.flatMap { $0.names } }
}
