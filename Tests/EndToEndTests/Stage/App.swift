import CX11
import Foundation

/// A real application with a red window of class `records`.
final class App {
    enum Kind: String {
        case xterm, gtk, tk
        /// GTK, with a translucent window.
        case glass
    }

    let process: Child
    let window: Window
    private let kind: Kind
    private let files: String

    init(_ kind: Kind, on stage: Stage, title: String = "Record 7") throws {
        self.kind = kind
        files = "\(stage.folder)/app-\(UUID().uuidString.prefix(8))"
        mkfifo(files + ".in", 0o600)
        if kind == .xterm {
            // Once xterm has answered the request for its status, it reports clicks.
            let script =
                "stty raw -echo; printf '\\033[?9h\\033[5n'; head -c4 >/dev/null; echo ready >\"$0\"; exec cat >>\"$0\""
            let look = ["-class", "Records", "-T", title, "-bg", "#ff0000", "-geometry", "50x15"]
            process = try stage.start(["xterm"] + look + ["-e", "sh", "-c", script, files])
            try until("xterm's shell") { [files] in !contents(of: files).isEmpty }
        } else {
            process = try stage.start(
                "/usr/bin/python3", "\(Stage.fixtures)/app.py", kind.rawValue, title, files + ".in")
        }
        var found: [Window] = []
        try until("the window \(title): \([process].map(\.errors))") {
            found = try stage.x.windows(titled: title)
            return try !found.isEmpty && stage.x.shows(Eyes.red)
        }
        window = found[0]
    }

    /// The input that reached the application. Each element is like `key a`, `click` or `scroll`.
    var input: [String] {
        guard kind == .xterm else {
            return process.output.split(separator: "\n").filter { !$0.hasPrefix("did") && !$0.contains("Super") }.map(
                String.init)
        }
        return contents(of: files).dropFirst(6).matches(of: /\u{1b}\[M(.)..|(.)/).map { match in
            match.2.map { "key \($0)" } ?? (match.1 == " " ? "click" : "scroll")
        }
    }

    /// Clicks in the application and types a key, and waits for both to arrive.
    func use(with x: Eyes) throws {
        let before = input
        x.click()
        // A window manager holds a click back while it gives the focus.
        try until("the click, in \(input)") { input == before + ["click"] }
        x.tap("a")
        try until("the key, in \(input)") { input == before + ["click", "key a"] }
    }

    func tell(_ command: String) throws {
        let before = process.output.components(separatedBy: "did \(command)\n").count
        let fifo = open(files + ".in", O_WRONLY | O_CLOEXEC)
        write(fifo, command + "\n", command.utf8.count + 1)
        close(fifo)
        try until("the application to \(command)") {
            process.output.components(separatedBy: "did \(command)\n").count > before
        }
    }
}

extension Stage {
    /// Starts a GTK program and opens its menu, which grabs the keyboard.
    func openMenu() throws -> App {
        let app = try App(.gtk, on: self)
        try app.tell("menu")
        try until("the menu's grab") { try x.isKeyboardGrabbed }
        return app
    }
}
