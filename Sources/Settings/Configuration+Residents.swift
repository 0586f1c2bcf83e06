import IdleCore

extension Configuration {
    /// Whether the lock may be left to this resident locker, where that is installed.
    package func locks(through resident: LockerProfile) -> Bool {
        let isDesktops = resident == desktopLocker && (prefersDesktop || locker == .desktop)
        return isDesktops || names(resident) || lockCommands.contains { $0.mayLead(to: resident) }
    }

    private func names(_ resident: LockerProfile) -> Bool {
        lockCommands.flatMap { $0.names }.contains { $0.hasPrefix(resident.name) }
            || knownLockers.contains { $0.matches(resident.name) }
    }

    /// One that finds the service taken exits, and the lock command would then lock nothing.
    func needsServiceForLocker(in environment: any SettingsEnvironment) -> Bool {
        let wanting = LockerCatalog.all.filter { $0.quirks.contains(.wantsService) }
        return wanting.contains { names($0) || (locks(through: $0) && environment.isInstalled($0.name)) }
    }
}
