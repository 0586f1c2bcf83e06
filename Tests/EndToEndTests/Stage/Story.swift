import Foundation

/// A stage on which one program or another gets a line, and the commands that it runs are noted.
final class Story {
    /// xautolock's least times are minutes, so its clock runs this much faster, and xlull gets shorter times.
    private static let haste = 30
    /// The `faketime` command is no use here: it fails if a killed one has left its files under the same pid.
    private static let fastClock = [
        "env", "LD_PRELOAD=/usr/$LIB/faketime/libfaketime.so.1", "FAKETIME=+0 x\(haste)",
        "FAKETIME_ONLY_CMDS=xautolock",
    ]

    let stage: Stage
    let logind: Logind
    private var hastened: [pid_t] = []

    /// In a line, `note NAME [COMMAND]` notes the name and becomes the command. `dim` notes the signal that ends it.
    init() throws {
        stage = try Stage()
        logind = try Logind(on: stage)
        try stage.write("bin/note", "#!/bin/sh\necho $1 >>~/notes\nshift\nexec \"${@:-true}\"\n", mode: 0o755)
        let traps = "for name in HUP TERM; do trap \"echo $name >>~/notes; exit\" $name; done"
        try stage.write("bin/dim", "#!/bin/sh\n\(traps)\nnote dim\nwhile :; do sleep 0.05; done\n", mode: 0o755)
    }

    /// libfaketime does not remove its files if its program is killed.
    deinit {
        for pid in hastened {
            for name in ["faketime_shm", "sem.faketime_sem"] { unlink("/dev/shm/\(name)_\(pid)") }
        }
    }

    var notes: [String] { stage.lines(of: "notes") }

    /// Waits for that many.
    func notes(_ count: Int, line: Int = #line, file: String = #fileID) throws -> [String] {
        try until("\(count) notes, after \(notes)", limit: 90, line: line, file: file) { notes.count >= count }
        return Array(notes.prefix(count))
    }

    /// Returns once it takes messages.
    @discardableResult
    func startXAutolocksLine(_ program: String, _ flags: String...) throws -> Child {
        let isReal = program == "xautolock"
        let shortened = zip([""] + flags, flags).map { flag, word in
            ["-time", "-killtime", "-notify"].contains(flag) ? "\((Double(word) ?? 0) / Double(Self.haste))" : word
        }
        let child = try stage.start(isReal ? Self.fastClock + [program] + flags : [program] + shortened)
        if isReal { hastened.append(child.pid) }
        try until("\(program): \(child.errors)") {
            guard isReal else { return try stage.xlull("--check").output.contains("like = xautolock") }
            return try stage.run("xprop", "-root").contains("XAUTOLOCK_SEMAPHORE_PID")
        }
        return child
    }

    /// The server's time must not run out before the program is there to hear of it.
    @discardableResult
    func startXSSLocksLine(_ program: String, saver times: [String] = ["600"], _ words: String...) throws -> Child {
        try stage.run("xset", "s", "600")
        let child = try stage.start([program, "-s", "c1"] + words)
        try until("\(program): \(child.errors)") { try logind.isSleepDelayed }
        keep(for: 0.3)
        try stage.x.move(by: 1)
        try stage.start(["xset", "s"] + times).wait()
        return child
    }

    func askLogindToLock() throws {
        try stage.run("sh", "-c", Logind.lock)
    }

    func awaitLockScreen(line: Int = #line, file: String = #fileID) throws {
        try until("a lock screen, after \(notes)", line: line, file: file) { try stage.x.isKeyboardGrabbed }
    }
}
