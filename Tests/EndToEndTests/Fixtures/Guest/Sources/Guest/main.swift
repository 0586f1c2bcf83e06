// A host program with Xlib handlers of its own. It prints what it finds; the test ends the X server at "ready".

import CX11
import Foundation
import IdleKit

func say(_ text: String) {
    FileHandle.standardOutput.write(Data((text + "\n").utf8))
}

func holdings() -> [Int] {
    ["fd", "task"].map { (try? FileManager.default.contentsOfDirectory(atPath: "/proc/self/\($0)").count) ?? -1 }
}

func caughtSignals() -> Substring? {
    (try? String(contentsOfFile: "/proc/self/status", encoding: .utf8))?.split(separator: "\n").first {
        $0.hasPrefix("SigCgt")
    }
}

let display = XOpenDisplay(nil)
XSetErrorHandler { _, _ in
    say("host's error handler")
    return 0
}
XSetIOErrorHandler { _ in
    say("host's IO error handler")
    exit(0)
}

// The C library installs a signal handler of its own when a program starts its first thread.
_ = try IdleTimer(timeout: .seconds(1), source: .application)
usleep(200_000)
let before = holdings()
let signals = caughtSignals()
for _ in 0..<50 { try IdleTimer(timeout: .seconds(1)).enable() }
while holdings() != before { usleep(10000) }
say("nothing left behind")

let timer = try IdleTimer(timeout: .milliseconds(100))
say(caughtSignals() == signals ? "no signal handlers" : "signal handlers")
_ = try? WindowCover(window: 77)
XMapWindow(display, 77)
XSync(display, 0)
let events = timer.events
timer.enable()
for await event in events { say(event == .timeout ? "ready" : "\(event)") }
XSync(display, 0)
