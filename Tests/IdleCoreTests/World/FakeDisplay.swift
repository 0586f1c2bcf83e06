@testable import IdleCore

/// An X client and its process.
final class Program {
    let id: UInt32
    var pid: Int
    let name: String
    let job: JobID?
    /// True if the program really is a locker. The core is never told this.
    var isLocker: Bool
    var window: (area: Int, role: OverrideRedirect.Role, fill: OverrideRedirect.Fill)?
    /// True if the program's grab is on the root window, so that no remap can end the grab.
    var grabsRoot = false
    var onEscape: () -> Void = {}
    var onMotion: () -> Void = {}
    /// True if the X server cannot identify the program's process, as for a program in a container.
    var isNameless = false
    var escapes = 0
    var onSignal: (Int) -> Void = { _ in }
    /// The pid with which the program connected. The X server still reports this pid after a fork.
    let connectedPid: Int

    init(_ number: Int, name: String, job: JobID?, isLocker: Bool) {
        id = UInt32(number) << 8
        pid = number
        connectedPid = number
        self.name = name
        self.job = job
        self.isLocker = isLocker
    }

    var hidesDesk: Bool { window?.area == FakeDisplay.area && window?.fill == .opaque }
}

/// An X server with one screen, which knows who really holds the grabs, and tells the core only what a real one would.
final class FakeDisplay {
    static let area = 1000
    /// The application's window, which fills the screen.
    static let desk: WindowID = 1
    private static let shieldID: WindowID = 2

    let hasRecord: Bool
    var isAnswering = true
    var isXScreenSaverLocked: Bool?
    /// True if every program is reported as a known locker of the latest lock command, so that the core believes any
    /// grab.
    var lies = false
    var latestLockJob: JobID?
    var isKeyDown = false
    var isButtonDown = false
    /// True if the window manager has not put the desk's window in a frame.
    var isFrameless = false
    var isDeskActive = true
    var isDeskFocused = false
    var managerName = ""
    var emit: (Event) -> Void = { _ in }

    private(set) var programs: [Program] = []
    private(set) var keyboard: Program?
    private(set) var pointer: Program?
    private(set) var shield: ShieldPlan?
    private(set) var isWitnessing = false
    /// The stacking order, from the bottom up.
    private var stack = [desk]
    private var wasKeyboardReleased = false
    private var lastNumber = 100

    init(hasRecord: Bool) {
        self.hasRecord = hasRecord
    }

    // MARK: The truth

    var holdingLocker: Program? { keyboard === pointer && keyboard?.isLocker == true ? keyboard : nil }
    var isShieldBlack: Bool { shield?.isSeeThrough == false }

    /// What a passer-by sees: the topmost window that fills the screen.
    private var topmost: WindowID? {
        stack.last { id in
            if id == Self.shieldID { return isShieldBlack }
            return id == Self.desk || programs.contains { $0.id == id && $0.hidesDesk }
        }
    }

    var showsDesk: Bool { topmost == Self.desk }
    var showsShield: Bool { topmost == Self.shieldID }

    // MARK: What programs do

    func newPid() -> Int {
        lastNumber += 1
        return lastNumber
    }

    func connect(_ name: String, job: JobID? = nil, isLocker: Bool = false) -> Program {
        let program = Program(newPid(), name: name, job: job, isLocker: isLocker)
        programs.append(program)
        witness(.connected(client(program)))
        return program
    }

    func isConnected(_ program: Program) -> Bool {
        programs.contains { $0 === program }
    }

    func disconnect(_ program: Program) {
        guard isConnected(program) else { return }
        endGrabs(.both, of: program)
        unmap(program)
        programs.removeAll { $0 === program }
        witness(.disconnected(program.id))
    }

    func map(
        _ program: Program, area: Int = area, role: OverrideRedirect.Role = .other,
        fill: OverrideRedirect.Fill = .opaque
    ) {
        program.window = (area, role, fill)
        raise(program.id)
    }

    func unmap(_ program: Program) {
        program.window = nil
        stack.removeAll { $0 == program.id }
        changed()
    }

    func raise(_ window: WindowID) {
        stack = stack.filter { $0 != window } + [window]
        changed()
    }

    /// Tries to grab one device for a program, and returns true if the grab is granted.
    @discardableResult
    func grab(_ device: Devices, for program: Program) -> Bool {
        let holder = device == .keyboard ? keyboard : pointer
        guard holder == nil || holder === program, shield?.holdsGrabs != true else {
            witness(.refused(device, to: client(program)))
            return false
        }
        if device == .keyboard { keyboard = program } else { pointer = program }
        witness(.granted(device, to: client(program)))
        if hasRecord, !isWitnessing, device == .keyboard { emit(.keyboardGranted) }
        return true
    }

    func ungrab(_ program: Program) {
        endGrabs(.both, of: program)
        witness(.released(.both, by: program.id))
    }

    private func endGrabs(_ devices: Devices, of program: Program) {
        if devices.contains(.pointer), pointer === program { pointer = nil }
        guard devices.contains(.keyboard), keyboard === program else { return }
        keyboard = nil
        wasKeyboardReleased = shield != nil
        changed()
    }

    // MARK: What the core orders

    func perform(_ effect: DesktopEffect) {
        switch effect {
        case .witnessGrabs(let isOn):
            isWitnessing = isOn
        case .sendEscape:
            keyboard?.escapes += 1
            keyboard?.onEscape()
        case .nudgePointer:
            pointer?.onMotion()
        case .breakGrabs(_, let windows):
            for holder in [keyboard, pointer].compactMap({ $0 }) where !holder.grabsRoot {
                if windows.contains(holder.window == nil ? Self.desk : holder.id) { endGrabs(.both, of: holder) }
            }
        case .shield(let plan):
            shield = plan
            let raised = plan?.raised ?? []
            stack = stack.filter { $0 != Self.shieldID && !raised.contains($0) } + raised
            let neighbour = plan?.under.first?.flatMap(stack.firstIndex)
            if plan != nil { stack.insert(Self.shieldID, at: neighbour ?? stack.endIndex) }
        case .disconnectOwner(let window):
            programs.first { $0.id == window }?.onSignal(1)
        default:
            break
        }
    }

    func probe() -> DisplayProbe? {
        guard isAnswering else { return nil }
        var probe = DisplayProbe(grabbed: [keyboard == nil ? [] : .keyboard, pointer == nil ? [] : .pointer])
        let windows = stack.reversed().compactMap { id -> TopLevelWindow? in
            if id == Self.desk {
                var desk = TopLevelWindow(id: id, area: Self.area)
                desk.isActive = isDeskActive
                desk.hasFocus = isDeskFocused
                desk.isFrameless = isFrameless
                return desk
            }
            guard let program = programs.first(where: { $0.id == id }), let window = program.window else { return nil }
            let details = OverrideRedirect(
                client: client(program), className: program.isNameless ? nil : program.name, role: window.role,
                fill: window.fill)
            return TopLevelWindow(id: id, area: window.area, overrideRedirect: details)
        }
        probe.screens = [DisplayProbe.Screen(area: Self.area, windows: windows)]
        probe.managerName = managerName
        probe.isKeyDown = isKeyDown
        probe.isButtonDown = isButtonDown
        probe.isXScreenSaverLocked = isXScreenSaverLocked
        probe.wasKeyboardReleased = wasKeyboardReleased
        wasKeyboardReleased = false
        return probe
    }

    private func client(_ program: Program) -> XClient {
        if program.isNameless { return XClient(id: program.id) }
        guard program.pid == program.connectedPid else { return XClient(id: program.id, pid: program.connectedPid) }
        if lies { return XClient(id: program.id, pid: program.pid, processName: "slock", job: latestLockJob) }
        return XClient(id: program.id, pid: program.pid, processName: program.name, job: program.job)
    }

    private func witness(_ report: GrabReport) {
        if isWitnessing { emit(.grabsWitnessed([report])) }
    }

    private func changed() {
        if shield != nil { emit(.displayChanged) }
    }
}
