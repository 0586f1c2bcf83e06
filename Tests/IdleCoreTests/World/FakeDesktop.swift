@testable import IdleCore

/// A desktop's screensaver. Like MATE's, it reports itself as active both for a lock and for a blank screen.
final class FakeDesktop {
    let profile: LockerProfile
    /// True if the desktop's lock is switched off. The screensaver then accepts a request to lock, but does nothing.
    var isSwitchedOff = false
    private unowned let world: World
    private(set) var program: Program?
    private(set) var isActive = false

    init(_ profile: LockerProfile, in world: World) {
        self.profile = profile
        self.world = world
    }

    var isBlank: Bool { isActive && program?.isLocker == false }

    var news: DesktopLocker { DesktopLocker(profile, pid: program?.pid, isActive: isActive) }

    func start() {
        guard program == nil else { return }
        let program = world.display.connect(profile.name)
        program.grabsRoot = true
        program.onSignal = { [unowned self] status in status == 0 ? deactivate() : crash(with: status) }
        program.onEscape = { [unowned self] in if isBlank { deactivate() } }
        self.program = program
        announce()
    }

    /// Blanks or locks the screen, trying for two seconds to get the grabs. If the screen is already blank, it becomes
    /// locked with no D-Bus signal.
    func activate(locks: Bool, triesLeft: Int = 20) {
        guard let program, !(locks && isSwitchedOff) else { return }
        guard world.display.grab(.keyboard, for: program), world.display.grab(.pointer, for: program) else {
            world.display.ungrab(program)
            if triesLeft > 1 {
                world.after(100.ms) { [unowned self] in activate(locks: locks, triesLeft: triesLeft - 1) }
            }
            return
        }
        program.isLocker = program.isLocker || locks
        guard !isActive else { return }
        world.display.map(program)
        isActive = true
        announce()
    }

    func deactivate() {
        guard let program, isActive else { return }
        world.display.ungrab(program)
        world.display.unmap(program)
        program.isLocker = false
        isActive = false
        announce()
    }

    func hearRequestToLock() {
        world.after(5.ms) { [unowned self] in
            guard program != nil else { return }
            activate(locks: true)
            announce()
            world.post(.desktopHeardRequest)
        }
    }

    private func crash(with status: Int) {
        guard let program = program.take() else { return }
        world.display.disconnect(program)
        isActive = false
        announce()
        world.processEnded(program.pid, status: status, isChild: false)
    }

    private func announce() {
        world.post(.desktopLockerChanged(news))
    }
}
