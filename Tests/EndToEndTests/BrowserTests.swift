import CX11
import Foundation
import TestSupport
import Testing

/// A passer-by at a real browser, under the clinic's policy and its title rule as the guide gives them.
@Suite(.ownThreads, .serialized) struct BrowserTests {
    private func clinicDaemon(on stage: Stage, recordsTimeout: String = "2m") throws -> Daemon {
        let blocks = try Checkout.blocks(in: "docs/administrators.md", language: "conf")
        let policy = try [#require(blocks.first), #require(blocks.last)].joined(separator: "\n")
            .replacingOccurrences(of: "audit-log = syslog", with: "")
            .replacingOccurrences(of: "locker = desktop", with: "locker = i3lock -n -c 0000ff")
            .replacingOccurrences(of: "timeout = 2m", with: "timeout = \(recordsTimeout)")
        return try stage.daemon("--policy", stage.write("policy.conf", policy))
    }

    private static func isReddish(_ pixel: UInt) -> Bool {
        let green = (pixel >> 8) & 0xff
        return pixel >> 16 > green + 25 && green == pixel & 0xff
    }

    private func unlock(_ browser: Browser, _ daemon: Daemon) throws {
        browser.x.move(toX: 100, y: 300)
        browser.x.click()
        try daemon.awaitConfirmedLock()
        try browser.stage.unlock()
        try daemon.next("restored")
    }

    @Test func popupsPictureInPictureNotificationsAndTheClipboardGoWithTheRecords() throws {
        let browser = try Browser(beside: [["xfce4-clipman"]])
        let stage = browser.stage
        let x = browser.x
        func pasted() throws -> String { try stage.start("xclip", "-o", "-selection", "clipboard").wait().output }
        try until("the clipboard manager") { x.isOwned(selection: "CLIPBOARD_MANAGER") }
        try browser.press("c", until: "the copy") { try pasted() == "patient 4711" }
        try browser.press("n", until: "the notification") { !x.windows(titled: "Dunst").isEmpty }
        try browser.press("v", until: "picture-in-picture") { try browser.titles.contains("Picture in picture") }
        try browser.press("p", until: "the popup") { try browser.titles.contains("Lab results - Chromium") }
        let daemon = try clinicDaemon(on: stage)
        try stage.run("xlull", "--clear")
        try until("all of it to go") { !x.shows(Eyes.red) }
        keep(for: 1) { #expect((try? pasted()) == "") }
        #expect(try stage.xlull("--check", "--clear-clipboard").errors.contains("history"))

        try stage.run("wmctrl", "-ic", "\(browser.window)")
        #expect(try daemon.next("closed").windows == [browser.window])
        keep(for: 1) { #expect(!x.shows(Eyes.red)) }
        try unlock(browser, daemon)
        try until("the popup") { x.shows(Eyes.red) }
    }

    @Test func workInAnotherTabDoesNotKeepTheRecordsOpen() throws {
        let browser = try Browser()
        let x = browser.x
        try withTimeEnough(from: 4) { seconds in
            try browser.focus()
            var use = Rhythm()
            let daemon = try clinicDaemon(on: browser.stage, recordsTimeout: "\(seconds)s")
            use.beat { x.tap("Control_L", "Tab") }
            try until("the seal") {
                use.beat { x.tap("Shift_L") }
                return try daemon.status.sealed == ["records by title"]
            }
            let wasInTime = use.longestGap < TimeInterval(seconds)
            if wasInTime {
                #expect(daemon.count("cleared") == 0)
                x.tap("Control_L", "Tab")
                #expect(try daemon.next("cleared").reason == "sealed")
                try until("the cover") { !x.shows(Eyes.red) && x.shows(Eyes.cover) }
            }
            try unlock(browser, daemon)
            daemon.process.signal(SIGTERM)
            try daemon.process.wait()
            try browser.press("1", until: "the records") {
                x.tap("Control_L", "1")
                return x.shows(Eyes.red)
            }
            return wasInTime
        }
    }

    @Test func aClearedWindowStaysSoThroughItsTabsARestartedDaemonAndARestartedBrowser() throws {
        let browser = try Browser()
        let stage = browser.stage
        let x = browser.x
        try browser.focus()
        let first = try clinicDaemon(on: stage)
        x.tap("Control_L", "Tab")
        try until("the other tab") { x.shows(Browser.green) }
        try stage.run("xlull", "--clear")
        try until("the cover") { !x.shows(Browser.green) }
        x.tap("Control_L", "Tab")
        keep(for: 0.5) { #expect(!x.shows(Eyes.red)) }
        #expect(try stage.run("xprop", "-id", "\(browser.window)", "_XLULL_NET_WM_NAME").contains("Lunch - Chromium"))

        first.process.signal(SIGKILL)
        try until("the page") { x.shows(Browser.green) }
        let daemon = try clinicDaemon(on: stage)
        #expect(try daemon.next("cleared").windows == [browser.window])

        try stage.run("wmctrl", "-ic", "\(browser.window)")
        try daemon.next("closed")
        try until("the browser's end") { !FileManager.default.isLink("\(stage.folder)/chromium/SingletonLock") }
        try browser.launch(pages: ["/"])
        try until("the reopened records to be cleared", limit: 90) { daemon.count("cleared") == 2 }
        try until("the cover") { x.shows(Eyes.cover) && !x.shows(Eyes.red) }
        try unlock(browser, daemon)
        try until("the records") { x.shows(Eyes.red) }
    }

    /// The case without a clear is the control: it shows that the window's thumbnail can be seen. On Xvfb, xfwm4 keeps
    /// its keyboard grab after its switcher closes.
    @Test(arguments: [false, true])
    func altTabShowsAMinimisedWindowUnlessItIsCleared(isCleared: Bool) throws {
        let browser = try Browser(beside: [["xterm", "-T", "Other", "-geometry", "20x5+600+450"]])
        let stage = browser.stage
        let x = browser.x
        try until("the other window") { !x.windows(titled: "Other").isEmpty }
        try stage.run("xdotool", "windowminimize", "\(browser.window)")
        try until("the window to go") { !x.shows(Eyes.red) }
        _ = try clinicDaemon(on: stage)
        if isCleared { try stage.run("xlull", "--clear") }
        try until("its frame to go") { !x.isViewable(x.frame(of: browser.window)) }
        x.key("Alt_L", down: true)
        x.tap("Tab")
        try until("the switcher") { x.color(at: (400, 130)) != 0 && x.isKeyboardGrabbed }
        // The switcher greys every other pixel of a minimised window, and an icon may have a little red.
        var showsPicture: Bool { x.pixels(stride: 3).count(where: Self.isReddish) > 300 }
        if isCleared {
            keep(for: 2) { #expect(!showsPicture) }
        } else {
            try until("the picture") { showsPicture }
        }
    }
}

extension FileManager {
    fileprivate func isLink(_ path: String) -> Bool {
        (try? destinationOfSymbolicLink(atPath: path)) != nil
    }
}
