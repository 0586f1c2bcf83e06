/// What the proof of a lock rests on. In both cases this display's keyboard is grabbed.
enum LockSource {
    /// This locker has been seen to get the grabs, or its window has stayed on top.
    case grabs(Locker)
    /// The desktop has been asked to lock, and says that its lock screen is up.
    case desktop(Locker)

    var locker: Locker {
        switch self {
        case .grabs(let locker), .desktop(let locker): locker
        }
    }
}
