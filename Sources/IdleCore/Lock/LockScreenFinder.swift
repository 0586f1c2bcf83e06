/// Who has the keyboard.
enum Grab: Equatable {
    case free
    /// Grabbed, with no lock screen in sight: a menu, or a locker that xlull cannot recognise.
    case held
    /// Grabbed, and a locker's window covers the screen. `job` is the job that the window belongs to, if any.
    case lockScreen(job: JobID?)
    /// The X server does not answer.
    case unknown

    var isLockScreen: Bool {
        if case .lockScreen = self { true } else { false }
    }
}

/// Tells from a probe whether a lock screen is up, and knows how to end the one that it has found.
struct LockScreenFinder {
    /// Once found, it stays the lock screen if another window comes above it, or the screen grows.
    private var found: DisplayProbe.Window?

    mutating func interpret(_ probe: DisplayProbe, under configuration: Configuration) -> Grab {
        guard let isGrabbed = probe.isKeyboardGrabbed else { return .unknown }
        let lockers = probe.windows.filter { Self.isLockers($0, in: probe, under: configuration) }
        found = lockers.first { $0.id == found?.id } ?? Self.topmost(of: lockers, in: probe)
        guard isGrabbed else { return .free }
        return found.map { .lockScreen(job: $0.owner?.job?.id) } ?? .held
    }

    /// A screensaver daemon's lock screen is left alone.
    func end(forcibly: Bool, _ context: inout EventContext) {
        guard let found, let owner = found.owner, !owner.names.contains(where: KnownLockers.isResident) else { return }
        let isLockersProcess = owner.processName.map(context.configuration.isLocker) ?? false
        if !forcibly, isLockersProcess, let pid = owner.pid {
            context.order(.endProcess(pid: pid))
        } else {
            // A setuid locker takes no signal, and the server knows one that has forked by its parent's pid.
            context.desktop(.disconnectOwner(of: found.id))
        }
    }

    private static func isLockers(
        _ window: DisplayProbe.Window, in probe: DisplayProbe, under configuration: Configuration
    ) -> Bool {
        guard let owner = window.owner else { return false }
        // xscreensaver looks the same when it has only blanked the screen, and then any key opens the desk.
        if probe.isXScreenSaverLocked == false, owner.names.contains(where: { $0.hasPrefix("xscreensaver") }) {
            return false
        }
        return owner.job?.isLocker == true || owner.names.contains(where: configuration.isLocker)
    }

    /// A locker's windows count if they cover the screen and nothing large is above them. Half the screen is
    /// enough, because monitors of different sizes leave parts of it unseen.
    private static func topmost(of lockers: [DisplayProbe.Window], in probe: DisplayProbe) -> DisplayProbe.Window? {
        let half = probe.screenArea / 2
        let smallestMonitor = half / 8
        var covered = 0
        for window in probe.windows where window.area >= smallestMonitor {
            if lockers.contains(window) {
                covered += window.area
                if covered >= half { return window }
            } else if window.area >= half {
                return nil
            }
        }
        return nil
    }
}

extension DisplayProbe.Owner {
    fileprivate var names: [String] { [className, processName].compactMap { $0?.lowercased() } }
}
