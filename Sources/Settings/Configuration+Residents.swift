import IdleCore

extension Configuration {
    /// True if locking may be left to the given resident locker, provided that the locker is installed.
    package func locks(through resident: LockerProfile) -> Bool {
        let isDesktops = resident == desktopLocker && (prefersDesktop || locker == .desktop)
        return isDesktops || names(resident) || lockCommands.contains { $0.mayLead(to: resident) }
    }

    private func names(_ resident: LockerProfile) -> Bool {
        lockCommands.flatMap { $0.names }.contains { $0.hasPrefix(resident.name) }
            || knownLockers.contains { $0.matches(resident.name) }
    }

    /// True if locking depends on a resident locker that needs the bus name `org.freedesktop.ScreenSaver`. Such a
    /// locker exits if the name is taken, and the lock command would then lock nothing.
    func needsServiceForLocker(in environment: any SettingsEnvironment) -> Bool {
        let wanting = LockerCatalog.all.filter { $0.quirks.contains(.wantsService) }
        return wanting.contains { names($0) || (locks(through: $0) && environment.isInstalled($0.name)) }
    }
}
