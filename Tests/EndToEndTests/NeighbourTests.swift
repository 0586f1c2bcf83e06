import Foundation
import Testing

/// What `--check` says of the desktop's other programs.
@Suite(.ownThreads) struct NeighbourTests {
    private static let deadKey = "Xfce's lock key (xflock4) does nothing"

    private let stage: Stage

    init() throws {
        stage = try Stage()
        stage.environment["XDG_CURRENT_DESKTOP"] = "XFCE"
        try stage.startXfconf()
        try stage.write("bin/light-locker", "#!/bin/sh\n", mode: 0o755)
    }

    private func autostart(_ lines: String, in folder: String = "xdg") throws {
        try stage.write("\(folder)/autostart/light-locker.desktop", "[Desktop Entry]\r\nExec=light-locker\r\n" + lines)
    }

    private func warnings(locker: String = "i3lock") throws -> String {
        try stage.xlull("--check", "--locker", locker).errors
    }

    @Test func aRivalIsNamedUnlessItIsTheLocker() throws {
        try autostart("NotShowIn=GNOME;Unity;")
        #expect(try warnings().contains("light-locker will start with the session"))
        #expect(try warnings().contains(Self.deadKey))
        #expect(try !warnings(locker: "light-locker-command -l").contains("will start"))
        #expect(try !warnings(locker: "light-locker-command -l").contains(Self.deadKey))
        try autostart("Hidden=true", in: ".config")
        #expect(try !warnings().contains("will start"))
    }

    @Test func aRivalIsFoundInsideAShellsLine() throws {
        try autostart("Exec=sh -c \"sleep 5; light-locker\"")
        #expect(try warnings().contains("light-locker will start with the session"))
    }

    @Test(arguments: [
        "Exec=env light-locker-command -l", "OnlyShowIn=MATE;", "NotShowIn=KDE;XFCE;", "TryExec=no-such-program",
    ])
    func anEntryThatWillNotStartIsNoRival(line: String) throws {
        try autostart(line)
        #expect(try !warnings().contains("will start"))
    }

    @Test func theAdviceMendsXfcesLockKey() throws {
        let advice = try #require(warnings().firstMatch(of: /does nothing.*: (xfconf-query .*)/))
        try stage.run("sh", "-c", String(advice.1))
        #expect(try warnings() == "")
        let command = try stage.run("xfconf-query", "-c", "xfce4-session", "-p", "/general/LockCommand")
        let daemon = try stage.daemon()
        try stage.run("sh", "-c", command)
        try daemon.awaitProof()
    }

    /// The real light-locker needs lightdm, and is tested in the virtual machine.
    @Test(arguments: [("gnome-screensaver", true), ("light-locker", false)])
    func onlyItsOwnProgramMakesABusNameALockScreen(program: String, isLockScreen: Bool) throws {
        let (name, path) = ("org.gnome.ScreenSaver", "/org/gnome/ScreenSaver")
        try stage.run("ln", "-s", "/usr/bin/python3", "\(stage.folder)/\(program)")
        try stage.start("\(stage.folder)/\(program)", "-m", "dbusmock", "--session", name, path, name)
        try stage.awaitSessionService(name)
        try stage.run(
            "busctl", "--user", "call", name, path, "org.freedesktop.DBus.Mock", "AddMethod", "sssss", name,
            "GetActive",
            "", "b", "ret = False")
        #expect(try stage.xlull("--check").output.contains("# desktop: gnome-screensaver") == isLockScreen)
    }

    @Test func otherDesktopsHearNothingOfXfce() throws {
        stage.environment["XDG_CURRENT_DESKTOP"] = "i3"
        #expect(try warnings() == "")
    }
}
