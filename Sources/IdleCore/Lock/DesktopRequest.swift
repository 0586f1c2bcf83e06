/// One try's request to the desktop's lock screen, and what the try has learnt from the desktop.
///
/// A desktop reports its screen as active both for a lock and for a blank screen. Active means locked only if the
/// screen was active once the desktop had read a request to lock, and the desktop's lock is not switched off. An
/// earlier request does not count: it may have failed, and the screen may have blanked since.
struct DesktopRequest {
    private var wantedAt: Instant?
    private var sentAt: Instant?
    private var wasActiveWhenSent = false
    private var heardAt: Instant?
    private var inquiry: JobID?
    /// True if the desktop's lock is switched off, or nil until that is known.
    private(set) var isSwitchedOff: Bool?

    var isWanted: Bool { wantedAt != nil }

    /// True if the desktop has locked as requested. `drawing` is the time that its lock screen gets to hide the desk.
    func isGranted(at now: Instant, after drawing: Duration) -> Bool {
        isSwitchedOff == false && now.hasReached(heardAt.map { $0 + drawing })
    }

    /// Starts finding out whether the desktop's lock is switched off.
    mutating func inquire(of service: LockerProfile.Service, _ context: inout EventContext) {
        guard inquiry == nil else { return }
        guard let test = service.switchedOffTest else {
            isSwitchedOff = false
            return
        }
        inquiry = context.run(.shell("exec 2>/dev/null; " + test), as: "the desktop's settings", reason: "request")
    }

    /// Asks the desktop to lock, and asks again when a retry is due. Asking twice does no harm, and a desktop that was
    /// still starting, or was refused a grab, does not try again by itself.
    mutating func send(to service: LockerProfile.Service, isWayClear: Bool, _ context: inout EventContext) {
        inquire(of: service, &context)
        let wantedAt = wantedAt ?? context.now
        self.wantedAt = wantedAt
        // If its lock is switched off, Plasma would show a screen that needs no password and that keeps the fallback
        // locker out. So the request waits briefly for the inquiry, and is not sent if the lock is off.
        guard isSwitchedOff.map({ !$0 }) ?? (context.now - wantedAt >= LockTiming.desktopRetry) else { return }
        let isActive = context.desktopLocker?.isActive == true
        if !isActive { heardAt = nil }
        let isRetryDue = sentAt.map { isWayClear && context.now - $0 >= LockTiming.desktopRetry } ?? true
        guard isRetryDue || (isActive && heardAt == nil && !wasActiveWhenSent) else { return }
        sentAt = context.now
        wasActiveWhenSent = isActive
        context.order(.lockDesktop(service))
    }

    mutating func heard(whileActive isActive: Bool, at now: Instant) {
        heardAt = sentAt != nil && isActive ? heardAt ?? now : nil
    }

    /// Returns true if the process that ended was the inquiry into the desktop's settings.
    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) -> Bool {
        guard job == inquiry, exit.isLeader else { return false }
        isSwitchedOff = exit.status == 0
        return true
    }
}
