// Shows a record in a window, covers it after some seconds without input, and asks for a login on the terminal.
//
//     swift run KioskExample [SECONDS]

import CX11
import Foundation
import IdleKit

/// Opens a white window and returns its X id. A real application would use its own toolkit here.
func openRecordWindow() -> UInt32? {
    guard let display = XOpenDisplay(nil) else { return nil }
    let white = XWhitePixel(display, XDefaultScreen(display))
    let window = XCreateSimpleWindow(display, XDefaultRootWindow(display), 40, 40, 400, 300, 0, 0, white)
    XStoreName(display, window, "Record 1042")
    XMapWindow(display, window)
    XSync(display, 0)
    return UInt32(window)
}

func say(_ text: String) {
    FileHandle.standardOutput.write(Data((text + "\n").utf8))
}

func ask(_ question: String) -> String {
    say(question)
    guard let answer = readLine() else { exit(0) }
    return answer
}

guard let window = openRecordWindow() else {
    say("This example needs an X display.")
    exit(1)
}
let timeout = Duration.seconds(CommandLine.arguments.dropFirst().first.flatMap(Double.init) ?? 10)
let password = ask("Choose a password for this session:")

let timer = try IdleTimer(timeout: timeout, warning: timeout / 4, source: .window(window))
timer.staysTimedOut = true
let events = timer.events
timer.enable()

for await event in events {
    switch event {
    case .warning:
        say("Click the window to stay logged in.")
    case .timeout:
        let cover = try WindowCover(window: window)
        while ask("Logged off. Password:") != password {}
        cover.restore()
        timer.reset()
        say("Welcome back.")
    case .active:
        break
    case .failed(let error):
        say("Stopping: \(error)")
        exit(1)
    }
}
