/// A failure to lock. It is kept in parts, so that the log can describe it in English and the screen in the user's
/// language.
package struct LockError: Equatable, Sendable {
    package let kind: LockFailure.Kind
    package let detail: String
    package let isDesktops: Bool
    /// The lock command, or the name of the desktop's lock screen if that is known.
    package let locker: String

    package var words: [String] { [kind.rawValue, detail, "\(isDesktops)", locker] }
    package var exit: ProcessExit { ProcessExit(status: Int(UInt8(detail) ?? 0)) }

    var text: String {
        let name = locker.isEmpty ? "" : " (\(locker))"
        let subject = (isDesktops ? "the desktop's lock screen" : "the lock command") + name
        let holder = detail.isEmpty ? "another program" : detail
        return switch kind {
        case .told: detail
        case .noCommand: "there is no lock command"
        case .noLockScreen: "\(subject) showed no lock screen"
        case .noDesktop: "\(subject) was not found on this display"
        case .switchedOff: "\(subject) cannot lock: the desktop's lock is switched off"
        case .leftOpen: "\(subject) left the desk open behind a greeter or a console, and nothing locked it"
        case .loopback: "\(subject) only asks for a lock or for sleep, and nothing locked the screen"
        case .vanished: "\(subject) has ended under the lock"
        case .exit: "\(subject) \(exit.text)"
        case .keyboardHeld: "\(subject) could not lock while \(holder) held the keyboard"
        case .pointerHeld: "\(subject) could not lock while \(holder) held the pointer"
        }
    }
}

extension LockError {
    init(_ failure: LockFailure, of method: LockMethod?, on desktop: DesktopLocker?) {
        self.init(
            kind: method == nil ? .noCommand : failure.kind, detail: failure.detail, isDesktops: method == .desktop,
            locker: (method == .desktop ? desktop?.profile.name : method?.command?.text) ?? "")
    }

    package init?(words: [String]) {
        if words.count == 1 {
            self.init(kind: .told, detail: words[0], isDesktops: false, locker: "")
            return
        }
        guard words.count == 4, let kind = LockFailure.Kind(rawValue: words[0]) else { return nil }
        self.init(kind: kind, detail: words[1], isDesktops: words[2] == "true", locker: words[3])
    }
}
