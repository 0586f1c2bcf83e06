/// The moments before the lock command starts, which last only while something has a grab.
struct Preparation {
    enum Decision {
        /// With the way as it was left, if that was not clear.
        case start(obstructed: ClearingTheWay?)
        case wait(ClearingTheWay.Step?)
    }

    private var way: ClearingTheWay?

    /// A script takes its screenshot first, so the shield normally waits until its locker has been refused.
    /// `mayBreak` is for where that cannot be seen, and for a locker that has failed already.
    mutating func decide(in scene: Scene, mayBreak: Bool, at now: Instant) -> Decision {
        if let release = way?.shieldReleasesAt, now < release { return .wait(nil) }
        // A screensaver that has only blanked may be what the command asks to lock, and an Escape would wake it.
        let isBlanked = scene.lockerOnTop?.isResident == true && !mayBreak
        guard !scene.obstacles.isEmpty, !isBlanked else { return .start(obstructed: nil) }
        var way = self.way ?? ClearingTheWay(at: now)
        let hasDoneAllItMay = mayBreak ? way.shieldReleasesAt != nil : way.isReadyToBreak(at: now)
        guard !hasDoneAllItMay else { return .start(obstructed: way) }
        defer { self.way = way }
        return .wait(way.nextStep(in: scene, breaking: mayBreak ? .both : [], at: now))
    }
}
