/// What a step's `when` asks about.
struct StepSituation: Equatable {
    enum Desk {
        case open, locking, locked
        /// Something has locked, or is slow to, and no lock screen has been seen.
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
