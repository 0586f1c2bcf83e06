/// What a step's `when` asks about.
struct Situation: Equatable {
    enum Desk {
        case open, locking, locked
    }

    var desk = Desk.open
    var isOnBattery = false

    func meets(_ condition: Step.Condition) -> Bool {
        switch condition {
        case .locked: desk == .locked
        case .unlocked: desk == .open
        case .battery: isOnBattery
        case .mains: !isOnBattery
        }
    }
}
