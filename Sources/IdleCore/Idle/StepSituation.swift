/// The facts that a step's `when` conditions are tested against.
struct StepSituation: Equatable {
    enum Desk {
        case open, locking, locked
        /// The screen is presumed locked, but no lock screen has been seen. The locker may be invisible to X, or only
        /// slow.
        case unproven
    }

    var desk = Desk.open
    var isOnBattery = false

    func meets(_ condition: Step.Condition) -> Bool {
        switch condition {
        case .locked: desk == .locked || desk == .unproven
        case .unlocked: desk == .open
        case .battery: isOnBattery
        case .mains: !isOnBattery
        }
    }
}
