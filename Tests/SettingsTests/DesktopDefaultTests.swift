import Testing

@testable import IdleCore
@testable import Settings

/// Which lock screen xlull takes for the desktop's own, before the session bus has answered.
struct DesktopDefaultTests {
    private let environment = FakeEnvironment()

    @Test(arguments: [
        ("X-Cinnamon", "cinnamon-screensaver"), ("KDE", "ksmserver"), ("MATE", "mate-screensaver"),
        ("XFCE", "xfce4-screensaver"), ("ubuntu:GNOME", "gnome-shell"), ("LXQt", "xscreensaver"),
    ])
    func theSessionsOwnIsChosenAmongAllThatAreInstalled(desktop: String, lockScreen: String) throws {
        environment.programs = Set(LockerCatalog.desktops.map(\.name))
        environment.variables["XDG_CURRENT_DESKTOP"] = desktop
        let settings = try environment.settings()
        #expect(settings.desktopLocker?.name == lockScreen)
        #expect(settings.locker == .desktop)
    }

    @Test func oneThatIsOnlyInstalledIsNone() throws {
        environment.programs = ["mate-screensaver"]
        environment.variables["XDG_CURRENT_DESKTOP"] = "i3"
        #expect(try environment.settings().locker == nil)
        environment.runningPrograms = ["mate-screensave"]
        #expect(try environment.settings().locker == .desktop)
    }

    @Test func aLockerThatIsNamedComesFirst() throws {
        let running = DesktopLocker(try #require(LockerCatalog.profile(named: "ksmserver")), pid: 7)
        #expect(try environment.settings().lockers(beside: running).first == .desktop)
        #expect(try environment.settings().lockers(beside: running).fallback?.text == "i3lock -n")
        #expect(try environment.settings("--locker slock").lockers(beside: running).first == .shell("slock"))
    }
}
