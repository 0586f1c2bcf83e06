import CX11
import Foundation
import Testing

/// Cleared windows, judged by pixels and by the input that the application got.
@Suite(.ownThreads) struct WindowTests {
    @Test(arguments: [App.Kind.xterm, .gtk, .tk], Stage.Manager.kinds)
    func aClearedWindowShowsNothingGetsNothingAndComesBackAsItWas(_ kind: App.Kind, _ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let app = try App(kind, on: stage)
        let x = try stage.x
        x.point(at: app.window)
        try app.use(with: x)
        let place = x.place(of: app.window)
        let stackingOrder = x.children(of: x.root)
        _ = try stage.daemon("--protect", "records", "--reveal", "unlock", "--locker", "echo >~/asked asked; sleep 999")
        try stage.run("xlull", "--clear")
        #expect(!x.pixels(of: app.window).contains(Eyes.red))
        #expect(
            try !stage.run(
                "xprop", "-id", "\(app.window)", "WM_NAME", "_NET_WM_NAME", "WM_ICON_NAME", "_NET_WM_ICON_NAME"
            ).contains("Record"))
        try until("the cover and its caption") { !x.shows(Eyes.red) && x.pixels(stride: 1).contains(Eyes.ink) }
        if kind != .xterm {
            try app.tell("redraw")
            try app.tell("title Record 8")
            try until("the new title to be hidden") {
                try stage.run("xprop", "-id", "\(app.window)").contains("Record 8")
                    && x.title(of: app.window) == "Hidden by xlull"
            }
            try until("the cover over what was drawn") { !x.shows(Eyes.red) }
        }
        for key in ["b", "Tab"] { x.tap(key) }
        x.click(4)
        x.click(5)
        if manager != .none {
            x.tap("Super_L", "d")
            try until("the window manager's binding") { access(stage.folder + "/bound", F_OK) == 0 }
        }
        x.click()
        try until("the click to ask for the locker") { !stage.lines(of: "asked").isEmpty }
        try stage.run("xlull", "--exit")
        try until("the contents") { x.shows(Eyes.red) }
        x.tap("c")
        try until("the last key") { app.input.contains("key c") }
        #expect(app.input == ["click", "key a", "key c"])
        #expect(x.place(of: app.window) == place)
        #expect(x.title(of: app.window) == (kind == .xterm ? "Record 7" : "Record 8"))
        #expect(x.children(of: x.root).filter(stackingOrder.contains) == stackingOrder)
    }

    @Test(arguments: [(App.Kind.gtk, Stage.Manager.openbox), (.gtk, .i3), (.glass, .picom)])
    func itStaysClearedWhileItIsResizedMovedMinimisedAndSentAway(_ kind: App.Kind, _ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let app = try App(kind, on: stage)
        let x = try stage.x
        let id = "\(app.window)"
        let away = manager == .i3 ? "i3-msg workspace 2" : "wmctrl -s 1"
        let back = manager == .i3 ? "i3-msg workspace 1" : "wmctrl -s 0"
        try stage.run("sh", "-c", away)
        try until("the other workspace") { !x.shows(Eyes.red) }
        let daemon = try stage.daemon("--protect", "title=record *")
        try stage.run("xlull", "--clear")
        let changes = [
            back, "wmctrl -ir \(id) -e 0,30,30,600,400", "wmctrl -ir \(id) -b toggle,fullscreen",
            "wmctrl -ir \(id) -b toggle,fullscreen",
            "xdotool windowminimize \(id)", "wmctrl -ia \(id)", "xdotool windowunmap \(id)", "xdotool windowmap \(id)",
        ]
        for change in changes {
            try stage.run("sh", "-c", change)
            keep(for: 0.2, every: 0.01) { #expect(!x.shows(Eyes.red), "after \(change)") }
        }
        try until("the cover") { x.shows(Eyes.cover) }
        #expect(try daemon.status.cleared == [app.window])
        try stage.run("xlull", "--restore")
        try until("the contents") { x.shows(Eyes.red) && !x.shows(Eyes.cover) }
    }

    @Test(arguments: Stage.Manager.kinds)
    func dialogsMenusTheClipboardAndNewWindowsGiveNothingAway(_ manager: Stage.Manager) throws {
        let stage = try Stage(manager)
        let app = try App(.gtk, on: stage)
        let x = try stage.x
        for command in ["dialog Print", "copy secret"] { try app.tell(command) }
        try until("the dialog") { !x.windows(titled: "Print").isEmpty && x.isOwned(selection: "CLIPBOARD") }
        try app.tell("menu")
        try until("the menu") { x.isKeyboardGrabbed }
        let daemon = try stage.daemon("--protect", "title=record *", "--clear-clipboard")
        try stage.run("xlull", "--clear")
        try until("all of it to go") { !x.shows(Eyes.red) && !x.isKeyboardGrabbed }
        #expect(try stage.start("xclip", "-o", "-selection", "clipboard").wait().output == "")
        for command in ["window Record 9", "dialog Save"] { try app.tell(command) }
        try until("the new ones to be cleared") {
            x.windows(titled: "Hidden by xlull").count == 4 && !x.shows(Eyes.red)
        }
        #expect(try daemon.status.cleared?.count == 2)
        try stage.run("xlull", "--restore")
        try until("all titles") {
            ["Record 7", "Record 9", "Print", "Save"].allSatisfy { x.windows(titled: $0).count == 1 }
        }
    }

    @Test func theClipboardIsKeptUnlessAClearedProgramOwnsItAndTheSettingIsOn() throws {
        for (flags, owner) in [
            (["--protect", "records"], "the program"), (["--protect", "other", "--clear-clipboard"], "another"),
        ] {
            let stage = try Stage()
            try App(.gtk, on: stage).tell("copy text")
            try until("the copy") { try stage.x.isOwned(selection: "CLIPBOARD") }
            try stage.x.makeWindow(class: "other")
            let daemon = try Daemon(on: stage, flags)
            try stage.run("xlull", "--clear")
            #expect(try daemon.status.cleared?.count == 1)
            #expect(try stage.run("xclip", "-o", "-selection", "clipboard") == "text", "\(owner)")
        }
    }

    @Test(arguments: ["key", "click", "wheel"], [Stage.Manager.none, .openbox])
    func aWindowHasItsOwnIdleTime(input: String, _ manager: Stage.Manager) throws {
        try withTimeEnough(from: 2) { seconds in
            let timeout = TimeInterval(seconds)
            let stage = try Stage(manager)
            let x = try stage.x
            let idle = x.makeWindow(x: 500)
            let used = try App(.gtk, on: stage)
            x.point(at: used.window)
            x.click()
            var use = Rhythm()
            let daemon = try stage.daemon("--protect", "records", "--window-timeout", "\(seconds)s")
            keep(for: timeout + 0.5) {
                use.beat { if input == "key" { x.tap("a") } else { x.click(input == "click" ? 1 : 5) } }
            }
            guard use.longestGap < timeout else { return false }
            #expect(try daemon.next("cleared").windows == [idle])
            let cleared = try daemon.next("cleared")
            #expect(cleared.windows == [used.window])
            #expect(cleared.reason == "window-timeout")
            #expect(try cleared.date >= use.last + timeout)
            x.click()
            #expect(try daemon.next("restored").windows == [used.window])
            return true
        }
    }

    @Test func closeAsksAndNeverKillsAndAHookCanBeTheWayBack() throws {
        let stage = try Stage(.openbox)
        let app = try App(.gtk, on: stage)
        let login = "echo $XLULL_WINDOW >~/window; until test -e ~/password; do sleep 0.1; done; xlull --restore"
        let daemon = try stage.daemon(
            "--protect", "records", "--action", "close", "--reveal", "unlock", "--on-clear", login, "--on-restore",
            "echo >~/back back")
        try stage.run("xlull", "--clear")
        try app.process.awaitOutput("asked to close")
        #expect(try !stage.x.shows(Eyes.red))
        #expect(app.process.status == nil)
        try stage.write("password", "")
        try daemon.next("restored")
        try until("on-restore") { !stage.lines(of: "back").isEmpty }
        #expect(stage.lines(of: "window") == ["0x" + String(app.window, radix: 16)])
    }

    @Test func afterAKillTheWindowIsUsableAndTheNextDaemonPutsItsTitleBack() throws {
        let stage = try Stage(.openbox)
        let app = try App(.tk, on: stage)
        let x = try stage.x
        let daemon = try stage.daemon("--protect", "records")
        try stage.run("xlull", "--clear")
        try until("the painter") { !stage.processes(named: "xlull-painter").isEmpty }
        daemon.process.signal(SIGKILL)
        try until("the contents") {
            x.shows(Eyes.red) && !x.shows(Eyes.cover) && stage.processes(named: "xlull-painter").isEmpty
        }
        x.point(at: app.window)
        try app.use(with: x)
        #expect(x.title(of: app.window) == "Hidden by xlull")
        _ = try stage.daemon()
        try until("the title") { x.title(of: app.window) == "Record 7" }
    }

    @Test func oddWindowsDoNoHarmAndAreListedSafely() throws {
        let stage = try Stage()
        let x = try stage.x
        let titles = [
            [UInt8](repeating: 0x78, count: 1 << 20), [0x78, 0xff, 0xc3],
            Array("x\u{1b}]0;\"$(touch pwned)\u{7}\n".utf8),
        ]
        let windows = titles.map { x.makeWindow(class: nil, title: $0) }
        let titlesBefore = windows.map(x.title)
        let daemon = try stage.daemon("--protect", "title=x*")
        try stage.run("xlull", "--clear")
        #expect(try daemon.status.cleared == windows)
        #expect(!x.shows(Eyes.red))
        let listed = try JSONDecoder().decode(
            [ListedWindow].self,
            from: Data(stage.run("xlull", "--windows", "--json", "--protect", "pid=\(getpid())").utf8))
        #expect(listed.map(\.id) == windows)
        for window in listed {
            #expect(window.pid == getpid())
            #expect(window.rule == "pid=\(getpid())")
        }
        #expect(
            listed.map(\.title) == [
                String(repeating: "x", count: 4096), "xÿÃ", String(decoding: titles[2], as: UTF8.self),
            ])
        #expect(try stage.run("xlull", "--windows").utf8.count { $0 < 0x20 } == 3)
        try stage.run("xlull", "--restore")
        #expect(windows.map(x.title) == titlesBefore)
    }

    @Test func theBannerIsOnEachMonitorFollowsTheDPIAndTakesNoInput() throws {
        var heights: [Int32] = []
        for dpi in [96, 192] {
            let stage = try Stage()
            let x = try stage.x
            // The monitors are set up before the window manager starts, so that it knows them when it makes a window
            // fullscreen.
            try stage.run(
                "xrandr", "--setmonitor", "top", "800/200x300/80+0+0", "screen", "--setmonitor", "low",
                "800/200x300/80+0+300", "none")
            try stage.startManager(.openbox)
            let app = try App(.gtk, on: stage)
            try stage.run("wmctrl", "-ir", "\(app.window)", "-b", "add,fullscreen")
            let monitors = [0, 300].map { Place(left: 0, top: $0, width: 800, height: 300) }
            try until("fullscreen, not \(x.place(of: app.window))") { monitors.contains(x.place(of: app.window)) }
            try stage.run("xrdb", "-nocpp", stage.write("resources", "Xft.dpi: \(dpi)\n"))
            let daemon = try stage.daemon("--timeout", "1h", "--warn", "3599s", "--ignore-motion", "5000")
            try until("two banners") { x.windows(titled: "xlull warning").count == 2 && x.shows(Eyes.cover) }
            let banners = x.windows(titled: "xlull warning")
            #expect(banners.count { x.place(of: $0).top < 300 } == 1)
            // The application fills one monitor, and the window manager chooses which.
            let appPlace = x.place(of: app.window)
            let banner = try #require(banners.first { appPlace.contains(x.place(of: $0).target) })
            let bannerPlace = x.place(of: banner)
            heights.append(bannerPlace.height)
            try until("the banner's text") { x.pixels(of: banner, stride: 1).contains(Eyes.ink) }
            #expect(x.color(at: bannerPlace.target) != Eyes.red)
            x.point(at: banner)
            try app.use(with: x)
            try daemon.next("active")
            try until("the banner to go") {
                // A second without input brings a new banner, which can get the same id.
                x.tap("Shift_L")
                return !x.children(of: x.root).contains(banner)
            }
        }
        #expect(heights[1] > heights[0] * 3 / 2)
    }
}
