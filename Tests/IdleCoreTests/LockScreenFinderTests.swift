import Testing

@testable import IdleCore

struct LockScreenFinderTests {
    private static let i3lock = DisplayProbe.Owner(className: "i3lock", pid: 5, processName: "i3lock")
    private static let launcher = DisplayProbe.Owner(className: "Rofi", pid: 6, processName: "rofi")

    private static func probe(_ windows: [(area: Int, owner: DisplayProbe.Owner?)]) -> DisplayProbe {
        var probe = DisplayProbe(isKeyboardGrabbed: true)
        probe.screenArea = 1000
        probe.windows = windows.enumerated().map { .init(id: WindowID($0 + 1), area: $1.area, owner: $1.owner) }
        return probe
    }

    @Test(arguments: [
        (probe([(1000, i3lock)]), true), (probe([(300, i3lock), (300, i3lock)]), true),
        (probe([(100, nil), (1000, i3lock)]), true), (probe([(300, i3lock)]), false),
        (probe([(1000, launcher)]), false), (probe([(900, nil), (1000, i3lock)]), false),
    ])
    func aLockScreenIsALockersWindowOverMostOfTheScreen(probe: DisplayProbe, isLockScreen: Bool) {
        var finder = LockScreenFinder()
        #expect(finder.interpret(probe, under: Configuration()).isLockScreen == isLockScreen)
    }

    @Test(arguments: [true, false])
    func xscreensaverIsALockOnlyWhenItSaysSo(saysLocked: Bool) {
        var probe = Self.probe([(1000, DisplayProbe.Owner(processName: "xscreensaver-gf"))])
        probe.isXScreenSaverLocked = saysLocked
        var finder = LockScreenFinder()
        #expect(finder.interpret(probe, under: Configuration()).isLockScreen == saysLocked)
    }

    @Test(arguments: [
        (i3lock, false, [Effect.endProcess(pid: 5)]), (i3lock, true, [.desktop(.disconnectOwner(of: 1))]),
        (
            DisplayProbe.Owner(className: "i3lock", pid: 5, processName: "vi"), false,
            [.desktop(.disconnectOwner(of: 1))]
        ),
        (DisplayProbe.Owner(pid: 5, processName: "light-locker"), true, []),
    ])
    func howALockerIsEnded(owner: DisplayProbe.Owner, forcibly: Bool, orders: [Effect]) {
        var finder = LockScreenFinder()
        _ = finder.interpret(Self.probe([(1000, owner)]), under: Configuration())
        var context = EventContext(
            now: Instant(sinceBoot: .zero), configuration: Configuration(), idle: .zero, lastJob: 0)
        finder.end(forcibly: forcibly, &context)
        let given = context.finish()
        #expect(given == orders)
    }
}
