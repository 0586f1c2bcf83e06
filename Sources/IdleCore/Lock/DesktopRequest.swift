/// What one try has asked of the desktop's lock screen, and what it has learnt.
///
/// The desktop's word that its screen is active is the same for a lock and for a blank screen. It means a lock if the
/// screen was active once the desktop had read a request for one, unless its lock is switched off. An earlier request
/// may have failed, and a blank screen have come since.
struct DesktopRequest {
    private var wantedAt: Instant?
    private var sentAt: Instant?
    private var wasActiveWhenSent = false
    private var heardAt: Instant?
    private var inquiry: JobID?
    /// Nil until that is known.
    private(set) var isSwitchedOff: Bool?

    var isWanted: Bool { wantedAt != nil }

    /// `drawing` is the time that its lock screen is given to hide the desk.
    func isGranted(at now: Instant, after drawing: Duration) -> Bool {
        isSwitchedOff == false && now.hasReached(heardAt.map { $0 + drawing })
    }

    /// Finds out whether the lock is switched off.
    mutating func inquire(of service: LockerProfile.Service, _ context: inout EventContext) {
        guard inquiry == nil else { return }
        guard let test = service.switchedOffTest else {
            isSwitchedOff = false
            return
        }
        inquiry = context.run(.shell("exec 2>/dev/null; " + test), as: "the desktop's settings", reason: "request")
    }

    /// Asking twice does no harm. A desktop that was still starting, or was refused a grab, does not try again.
    mutating func send(to service: LockerProfile.Service, isWayClear: Bool, _ context: inout EventContext) {
        inquire(of: service, &context)
        let wantedAt = wantedAt ?? context.now
        self.wantedAt = wantedAt
        // Plasma would put up a screen that takes no password, and keep the fallback out.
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

    /// Returns whether it was the inquiry.
    mutating func processEnded(_ job: JobID, _ exit: ProcessExit) -> Bool {
        guard job == inquiry, exit.isLeader else { return false }
        isSwitchedOff = exit.status == 0
        return true
    }
}
