import CX11
import Foundation

/// A program that holds a grab and is no locker. Its process is named `holder`.
struct Holder {
    /// Fixtures/holder.c says what each kind does.
    enum Kind: String {
        case menu, viewer, remote, greedy, prompt, cover, keyboard, pointer
    }

    let process: Child
    private let x: Eyes

    /// Starts the program and waits until it has its grab, or for `remote` until it has the focus.
    init(_ kind: Kind, on stage: Stage) throws {
        x = try stage.x
        if !stage.has("bin/holder") { try stage.build("holder", as: "holder") }
        process = try stage.start("holder", kind.rawValue)
        if [.menu, .viewer, .remote, .greedy].contains(kind) { try type("a") }
        guard kind != .remote else { return }
        if kind == .menu { x.click(3) }
        try process.awaitOutput(kind == .menu || kind == .pointer ? "has the pointer" : "has the keyboard")
    }

    var keys: [String] { process.output.split(separator: "\n").filter { $0.hasPrefix("key ") }.map(String.init) }

    func got(_ key: String) -> Bool {
        process.output.contains("key \(key)\n")
    }

    /// Clicks in the holder's window and types a key, and waits for the key to arrive.
    func type(_ key: String) throws {
        try until("the holder's window to have the focus") {
            guard let window = x.windows(titled: "Holder").first else { return false }
            x.point(at: window)
            x.click()
            return x.focus == window || !x.hasManager
        }
        let before = keys
        x.tap(key)
        try until("the key \(key), in: \(process.output)") { keys == before + ["key \(key)"] }
    }
}
