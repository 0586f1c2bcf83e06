import IdleCore

/// Finds the lockers that the machine and the session offer, and chooses the default among them.
extension ConfigurationBuilder {
    mutating func findLockers() {
        let plain = LockerCatalog.commands.first { environment.isInstalled($0[0]) }
        fields.configuration.plainLocker = plain.map(Command.program)
        let names = (environment.variable("XDG_CURRENT_DESKTOP") ?? "").lowercased().fields(separatedBy: ":")
        // Several desktops may be installed, so a lock screen that is merely installed need not be this session's.
        let named = LockerCatalog.desktops.first { row in
            row.desktop.map { names.contains($0.name.lowercased()) } == true && environment.isInstalled(row.name)
        }
        // If `XDG_CURRENT_DESKTOP` names no lock screen, the daemon finds one later on the bus. A search is needed at
        // this point only if the daemon would not start without a desktop's lock screen.
        let isNeeded = (plain == nil && fields.configuration.locker == nil) || fields.configuration.locker == .desktop
        fields.configuration.desktopLocker = named ?? (isNeeded ? unnamedDesktopLocker : nil)
    }

    private var unnamedDesktopLocker: LockerProfile? {
        let running = environment.runningPrograms.compactMap(LockerCatalog.resident)
        return LockerCatalog.desktops.first { ($0.service != nil || $0.command != nil) && running.contains($0) }
            // A lock screen with no D-Bus service would go unnoticed if it started after xlull, so being installed is
            // enough.
            ?? LockerCatalog.desktops.first {
                $0.command != nil && environment.isInstalled($0.name)
            }
    }

    mutating func chooseDefaultLocker() {
        let configuration = fields.configuration
        guard configuration.locker == nil else { return }
        // A locker that a policy's rule accepts is preferred, so that one password also lifts the policy's seals.
        let policys = configuration.rules.first { $0.lockers != nil }?.lockers?.first { $0 != .desktop }
        let plain = configuration.plainLocker.map(LockMethod.command)
        fields.configuration.locker = policys ?? plain ?? configuration.desktopLocker.map { _ in .desktop }
        fields.configuration.prefersDesktop = true
    }
}
