import Foundation

/// A stage on which xautolock, xss-lock or xlull is started with a given command line. The commands that the program
/// runs record themselves in the file `notes`.
final class Story {
    /// The factor by which xautolock's clock is sped up, since its shortest times are minutes. xlull's times are
    /// divided by the same factor.
    private static let haste = 30
    /// libfaketime is preloaded directly, because the `faketime` command fails if an earlier run with the same pid was
    /// killed and left its files behind.
    private static let fastClock = [
        "env", "LD_PRELOAD=/usr/$LIB/faketime/libfaketime.so.1", "FAKETIME=+0 x\(haste)",
        "FAKETIME_ONLY_CMDS=xautolock",
    ]

    let stage: Stage
    let logind: Logind
    private var hastened: [pid_t] = []

    /// Installs two scripts for use in command lines. `note NAME [COMMAND]` records the name and then execs the
    /// command. `dim` runs until a signal ends it, and records that signal.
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

    /// Waits until there are `count` notes, and returns them.
    func notes(_ count: Int, line: Int = #line, file: String = #fileID) throws -> [String] {
        try until("\(count) notes, after \(notes)", limit: 90, line: line, file: file) { notes.count >= count }
        return Array(notes.prefix(count))
    }

    /// Starts a program with xautolock's flags, and waits until the program accepts messages.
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

    /// Starts a program with xss-lock's arguments. The X server's screensaver times are set to `times` only afterwards,
    /// so that the screensaver cannot activate before the program is listening.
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

    /// Sends a message that does no harm twice. The real xautolock ignores a message that comes before its first look,
    /// and loses one that comes between its reading and its deleting of the property, so it is told several times.
    func tell(_ program: String, _ message: String) throws {
        for _ in 0..<(program == "xautolock" ? 5 : 1) {
            try stage.run(program, message)
            keep(for: 0.2)
        }
    }

    func askLogindToLock() throws {
        try stage.run("sh", "-c", Logind.lock)
    }

    func awaitLockScreen(line: Int = #line, file: String = #fileID) throws {
        try until("a lock screen, after \(notes)", line: line, file: file) { try stage.x.isKeyboardGrabbed }
    }
}
