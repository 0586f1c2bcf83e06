import CX11
import Foundation

extension Stage {
    /// Starts the records application, and returns its address.
    func serveRecords() throws -> String {
        let site = try start("/usr/bin/python3", "\(Self.fixtures)/records_site.py")
        try site.awaitOutput("\n")
        return "http://127.0.0.1:" + site.output.trimmingCharacters(in: .newlines)
    }

    /// Starts Chromium with flags that keep it from reaching any other machine.
    func startChromium(_ arguments: [String]) throws {
        let flags = [
            "--no-sandbox", "--test-type", "--no-first-run", "--disable-gpu", "--disable-dev-shm-usage",
            "--disable-background-networking", "--disable-component-update", "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--password-store=basic",
            "--force-color-profile=srgb", "--hide-crash-restore-bubble", "--user-data-dir=\(folder)/chromium",
            "--window-size=500,400", "--window-position=10,10",
        ]
        try start(["chromium"] + flags + arguments)
    }

    /// Starts Firefox so that it can reach no other machine, and so that a page may play and record without asking.
    func startFirefox(_ page: String) throws {
        try write("firefox/user.js", contents(of: "\(Self.fixtures)/firefox.js"))
        try start("firefox-esr", "--offline", "--no-remote", "--profile", "\(folder)/firefox", page)
    }
}

/// Chromium under xfwm4 and its compositor, with the red records in one tab and a green lunch menu in another.
final class Browser {
    static let green: UInt = 0x00ff00
    static let recordsTitle = "Patient - OpenEMR - Chromium"

    let stage: Stage
    let x: Eyes
    private let site: String
    private(set) var window = Window()

    /// Starts `programs` and then the browser, and waits until the records show.
    init(beside programs: [[String]] = []) throws {
        stage = try Stage(.xfwm4)
        x = try stage.x
        site = try stage.serveRecords()
        for program in programs { try stage.start(program) }
        try stage.write("dunstrc", "[red]\nbackground = \"#ff0000\"\n")
        try stage.start("dunst", "-config", "\(stage.folder)/dunstrc")
        try stage.awaitSessionService("org.freedesktop.Notifications")
        try stage.write(
            "chromium/Default/Preferences", #"{"profile":{"default_content_setting_values":{"notifications":1}}}"#)
        try launch(pages: ["/", "/lunch"])
        try until("the records", limit: 90) {
            window = x.windows(titled: Self.recordsTitle).first ?? window
            return window != 0 && x.shows(Eyes.red)
        }
    }

    func launch(pages: [String]) throws {
        try stage.startChromium(pages.map { site + $0 })
    }

    /// Gives the keyboard focus to the records page, by clicking on it.
    func focus() throws {
        try stage.run("wmctrl", "-ia", "\(window)")
        try until("the focus") { x.focus == window }
        let place = x.place(of: window)
        x.move(toX: place.left + 60, y: place.top + place.height - 60)
        x.click()
    }

    /// Presses a key repeatedly until `isDone` returns true, because a page that is still loading misses keys.
    func press(_ key: String, until what: String, _ isDone: () throws -> Bool) throws {
        var next = Date()
        try until(what, limit: 60) {
            if try isDone() { return true }
            guard Date() > next else { return false }
            try focus()
            x.tap(key)
            next = Date() + 5
            return false
        }
    }

    /// The titles that `--windows` lists. They are the real titles, except for windows that are sealed.
    var titles: [String] {
        get throws { try stage.listedWindows.map(\.title) }
    }
}
