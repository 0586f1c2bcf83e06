import CX11
import Foundation

/// One of two desks that live through the same story. One is locked by i3lock alone, and the other by xlull.
final class Twin {
    /// What the owner has open or in progress when the lock comes.
    enum Situation: CaseIterable {
        case nothing, menu, launcher, prompt, viewer, drag, heldShortcut
    }

    /// Everything by which the owner could tell the two desks apart. A window is identified by its index in `windows`.
    struct Look: Equatable {
        var focus: Int?
        var places: [Place]
        /// A `[lower, upper]` pair for every two windows that overlap.
        var overlaps: [[Int]]
        var processes: [String]
        var input: [[String]]
        var bindings: [String]
    }

    let stage: Stage
    private let x: Eyes
    private let daemon: Daemon?
    private let lockCommand: String
    private let viewer: Holder
    private let apps: [App]
    private var prompt: Holder?
    private(set) var windows: [Window]

    init(_ manager: Stage.Manager, hasXlull: Bool) throws {
        stage = try Stage(manager)
        x = try stage.x
        let i3lock = try stage.lenientI3lock()
        lockCommand = hasXlull ? "xlull --lock" : i3lock
        try Self.bindShortcuts(on: stage, lockCommand: hasXlull ? lockCommand : "true")
        // The viewer is opened first. The oldest window is last in a tiling manager's list, where a remap shows most.
        viewer = try Holder(.remote, on: stage)
        windows = x.windows(titled: "Holder")
        apps = try [(App.Kind.xterm, "Record"), (.xterm, "Notes"), (.gtk, "Calendar")].map { [stage] in
            try App($0, on: stage, title: $1)
        }
        windows += apps.map(\.window)
        for (app, corner): (App, (Int32, Int32)) in zip(apps, [(0, 40), (295, 40), (20, 330)]) {
            XMoveWindow(x.display, app.window, corner.0, corner.1)
        }
        try x.awaitManager()
        daemon = hasXlull ? try stage.daemon("--locker", i3lock, "--protect", "title=Record") : nil
    }

    /// Binds Ctrl+Alt+L to the lock command. Ctrl+Alt+Escape gets a binding too, because Xfce binds it to xkill.
    private static func bindShortcuts(on stage: Stage, lockCommand: String) throws {
        let commands = ["l": lockCommand, "Escape": "echo xkill >>~/bindings", "r": "touch ~/listening"]
        let settings = commands.map { "\"\($1)\"\n  control + alt + \($0)\n" }.joined()
        try stage.run("xset", "r", "off")
        let binder = try stage.start("xbindkeys", "--nodaemon", "--file", stage.write("bindings.conf", settings))
        try until("xbindkeys: \(binder.errors)") {
            try stage.x.tap("Control_L", "Alt_L", "r")
            return stage.has("listening")
        }
    }

    var look: Look {
        let places = windows.map(x.place)
        let stack = x.children(of: x.root)
        let heights = windows.map { stack.firstIndex(of: x.frame(of: $0)) ?? -1 }
        let overlaps = windows.indices.flatMap { lower in
            windows.indices.filter { heights[lower] < heights[$0] && places[lower].overlaps(places[$0]) }
                .map { [lower, $0] }
        }
        let focus = x.focus
        let names = stage.processes().map { contents(of: "/proc/\($0)/comm") }
        // F12 is left out, because the owner presses it to release a grab on the desk that has only i3lock.
        let holdersKeys = [viewer, prompt].map { $0?.keys.filter { $0 != "key F12" } ?? [] }
        return Look(
            focus: windows.firstIndex { $0 == focus || x.children(of: $0).contains(focus) }, places: places,
            overlaps: overlaps, processes: names.filter { !$0.hasPrefix("xlull") }.sorted(),
            input: apps.map(\.input) + holdersKeys, bindings: stage.lines(of: "bindings"))
    }

    /// The owner works in one application, while the pointer rests on another.
    func work(in focused: Int, pointingAt pointed: Int) throws {
        x.point(at: apps[pointed].window)
        try x.awaitManager()
        x.activate(apps[focused].window)
        try x.awaitManager()
    }

    /// Types a key, and waits until some program has got it.
    func type() throws {
        let before = look.input
        x.tap("k")
        try until("a key, after \(before)") { look.input != before }
    }

    func begin(_ situation: Situation) throws {
        switch situation {
        case .nothing, .heldShortcut:
            return
        case .menu:
            try apps[2].tell("menu")
        case .launcher:
            try stage.start("sh", "-c", "exec rofi -dmenu </dev/null")
            try until("rofi") { !x.windows(titled: "rofi - dmenu").isEmpty }
        case .prompt:
            prompt = try Holder(.prompt, on: stage)
            windows += x.windows(titled: "Prompt")
        case .viewer:
            try viewer.type("F11")
        case .drag:
            let before = look.input
            x.button(down: true)
            try until("the press") { look.input != before }
            x.move(by: -10)
        }
        try until("the grab") { x.isKeyboardGrabbed || x.isPointerGrabbed }
        try x.awaitManager()
    }

    func lock(in situation: Situation) throws {
        let proofs = daemon?.proofs ?? 0
        if situation == .heldShortcut { try holdShortcut() }
        if daemon == nil { try freeGrab(of: situation) }
        if daemon == nil || situation != .heldShortcut { try stage.start("sh", "-c", lockCommand) }
        try daemon?.awaitProof(number: proofs + 1)
        try until("the lock screen") { x.isKeyboardGrabbed && x.isPointerGrabbed && x.shows(0x0000ff) }
        x.button(down: false)
    }

    /// Holds down Ctrl+Alt+L for a while. Under xlull the keys stay down until the locker has started and had to wait.
    private func holdShortcut() throws {
        for key in ["Control_L", "Alt_L", "l"] { x.key(key, down: true) }
        if daemon != nil { try until("the locker") { !stage.processes(named: "i3lock").isEmpty } }
        keep(for: 0.3)
        for key in ["l", "Alt_L", "Control_L"] { x.key(key, down: false) }
    }

    /// Releases the situation's grab by hand. Without xlull, i3lock would otherwise give up or take the focus.
    private func freeGrab(of situation: Situation) throws {
        let focus = look.focus
        switch situation {
        case .nothing, .heldShortcut: break
        case .menu, .launcher: x.tap("Escape")
        case .prompt, .viewer: x.tap("F12")
        case .drag: x.button(down: false)
        }
        try until("no grab") { !x.isKeyboardGrabbed && !x.isPointerGrabbed && stage.processes(named: "rofi").isEmpty }
        try x.awaitManager()
        // If the popup has closed under the pointer, the focus may have moved to the window that was beneath it.
        guard let focus, focus != look.focus else { return }
        x.activate(windows[focus])
        try x.awaitManager()
    }

    func unlock() throws {
        try stage.typePassword()
        try until("the desk, after \(daemon?.events.compactMap(\.event) ?? []), not \(look)") {
            stage.processes(named: "i3lock").isEmpty && !x.isShieldUp
        }
        if let daemon { try until("the unlock") { try daemon.status.state == "active" } }
        try x.awaitManager()
    }

    func finish(_ situation: Situation) throws {
        if situation == .viewer { try viewer.type("F12") }
        guard let prompt = prompt.take() else { return }
        prompt.process.signal(SIGTERM)
        windows.removeLast()
        try until("the prompt to close") { x.managedWindows.count == windows.count }
        try x.awaitManager()
    }
}

extension Place {
    fileprivate func overlaps(_ other: Place) -> Bool {
        left < other.left + other.width && other.left < left + width && top < other.top + other.height
            && other.top < top + height
    }
}
