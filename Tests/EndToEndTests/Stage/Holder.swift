import CX11
import Foundation

/// A program that holds a grab and is no locker. Its process is named `holder`.
struct Holder {
    /// Fixtures/holder.c says what each does.
    enum Kind: String {
        case menu, viewer, cover, keyboard, pointer
    }

    let process: Child
    private let x: Eyes

    /// Returns when it has its grab.
    init(_ kind: Kind, on stage: Stage) throws {
        x = try stage.x
        try stage.build("holder", as: "holder")
        process = try stage.start("holder", kind.rawValue)
        if kind == .menu || kind == .viewer { try type("a") }
        if kind == .menu { x.click(3) }
        try process.awaitOutput(kind == .menu || kind == .pointer ? "has the pointer" : "has the keyboard")
    }

    func got(_ key: String) -> Bool {
        process.output.contains("key \(key)\n")
    }

    /// Clicks in its window and types, and waits for the key to arrive.
    func type(_ key: String) throws {
        try until("the holder's window to have the focus") {
            guard let window = x.windows(titled: "Holder").first else { return false }
            x.point(at: window)
            x.click()
            return x.focus == window || !x.hasManager
        }
        x.tap(key)
        try until("the key \(key), in: \(process.output)") { got(key) }
    }
}
