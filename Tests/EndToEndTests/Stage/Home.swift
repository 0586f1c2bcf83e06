import Foundation
import TestSupport
import Testing

/// A private home folder, and the processes that one test starts in it. Nothing in it can reach a real display or bus.
class Home {
    static let prefix = ProcessInfo.processInfo.environment["XLULL_PREFIX"] ?? ""
    static let binary = prefix + "/bin/xlull"
    static let fixtures = Checkout.root + "/Tests/EndToEndTests/Fixtures"

    /// The Debian packages of the programs that do not share a package's name.
    private static let packages = [
        "Xvfb": "xvfb", "i3": "i3-wm", "xset": "x11-xserver-utils", "xrdb": "x11-xserver-utils", "xprop": "x11-utils",
        "xev": "x11-utils",
        "busctl": "systemd", "systemd-inhibit": "systemd", "systemd-analyze": "systemd",
        "pacat": "pulseaudio-utils", "desktop-file-validate": "desktop-file-utils", "unshare": "util-linux",
        "dmenu": "suckless-tools", "unclutter-classic": "unclutter", "Xephyr": "xserver-xephyr",
        "notify-send": "libnotify-bin", "xrandr": "x11-xserver-utils", "Xtightvnc": "tightvncserver",
    ]

    let folder = "/tmp/xlull-test-\(UUID().uuidString.prefix(8))"
    var environment: [String: String]
    private var children: [Child] = []

    init() throws {
        guard access(Self.binary, X_OK) == 0 else {
            throw Trouble(description: "xlull is not installed: run scripts/test")
        }
        mkdir(folder, 0o755)
        environment = [
            "PATH": "\(folder)/bin:\(Self.prefix)/bin:/usr/bin:/bin:/usr/sbin", "HOME": folder, "LANG": "C.UTF-8",
            "XDG_RUNTIME_DIR": folder, "XDG_CONFIG_DIRS": folder + "/xdg", "NO_AT_BRIDGE": "1",
            "PYTHONDONTWRITEBYTECODE": "1",
            "DBUS_SYSTEM_BUS_ADDRESS": "unix:path=\(folder)/system",
            "DBUS_SESSION_BUS_ADDRESS": "unix:path=\(folder)/session",
            "XLULL_TEST": folder,
            "ASAN_OPTIONS": "detect_leaks=1:log_path=\(folder)/asan",
            "LSAN_OPTIONS": "suppressions='\(Self.fixtures)/not-leaks.txt':print_suppressions=0",
        ]
    }

    deinit {
        // The first child may be an X server, which removes its socket only if it is asked to end.
        // It goes last, because a process that was started meanwhile would find the next test's server in its place.
        try? until("the test's processes to end", limit: 5) {
            let others = processes().filter { $0 != children.first?.pid }
            for pid in others { kill(pid, SIGKILL) }
            return others.isEmpty
        }
        for number in [SIGCONT, SIGTERM] { children.first?.signal(number) }
        for child in children { _ = try? child.wait(limit: 5) }
        children.first?.signal(SIGKILL)
        for name in (try? FileManager.default.contentsOfDirectory(atPath: folder)) ?? [] where name.hasPrefix("asan.") {
            Issue.record("\(contents(of: "\(folder)/\(name)"))")
        }
        try? FileManager.default.removeItem(atPath: folder)
    }

    /// Returns the processes that this test started, and their descendants. They are recognised by `XLULL_TEST` or
    /// `HOME` in their environment, since a policy's commands inherit only `HOME`.
    func processes(named name: String? = nil) -> [pid_t] {
        let all = (try? FileManager.default.contentsOfDirectory(atPath: "/proc")) ?? []
        return all.compactMap { pid_t($0) }.sorted().filter { pid in
            (name == nil || contents(of: "/proc/\(pid)/comm") == "\(name ?? "")\n")
                && ["XLULL_TEST", "HOME"].contains { contents(of: "/proc/\(pid)/environ").contains("\($0)=\(folder)") }
        }
    }

    /// Signals every process of a program. The processes are stopped first, so that none can fork after being listed.
    func signal(_ number: Int32, toAll name: String) throws {
        var pids: [pid_t] = []
        try until("\(name) to run, and to stop") {
            let stopped = processes(named: name).filter(isStopped)
            pids = processes(named: name)
            for pid in pids { kill(pid, SIGSTOP) }
            return !pids.isEmpty && pids == stopped
        }
        for pid in pids { kill(pid, number) }
        for pid in pids { kill(pid, SIGCONT) }
    }

    @discardableResult
    func start(_ words: [String]) throws -> Child {
        let paths =
            words[0].contains("/")
            ? [words[0]] : environment["PATH", default: ""].split(separator: ":").map { "\($0)/\(words[0])" }
        guard paths.contains(where: { access($0, X_OK) == 0 }) else {
            throw Trouble(
                description: "\(words[0]) is missing: install the package \(Self.packages[words[0]] ?? words[0])")
        }
        let child = try Child(words, environment: environment, files: "\(folder)/.\(children.count)")
        children.append(child)
        return child
    }

    @discardableResult
    func start(_ words: String...) throws -> Child {
        try start(words)
    }

    /// Runs a program that is expected to work, and returns what it printed.
    @discardableResult
    func run(_ words: String..., limit: TimeInterval = 60) throws -> String {
        let child = try start(words).wait(limit: limit)
        guard child.status == 0 else { throw Trouble(description: "\(words) failed: \(child.output) \(child.errors)") }
        return child.output.trimmingCharacters(in: .whitespacesAndNewlines)
    }

    @discardableResult
    func xlull(_ words: String...) throws -> Child {
        try start(["xlull"] + words).wait()
    }

    /// Writes a file in the home folder, and returns the file's full path.
    @discardableResult
    func write(_ name: String, _ text: String, mode: mode_t = 0o644) throws -> String {
        let path = "\(folder)/\(name)"
        try FileManager.default.createDirectory(
            atPath: (path as NSString).deletingLastPathComponent, withIntermediateDirectories: true)
        try text.write(toFile: path, atomically: true, encoding: .utf8)
        chmod(path, mode)
        return path
    }

    func has(_ name: String) -> Bool {
        access("\(folder)/\(name)", F_OK) == 0
    }

    func remove(_ name: String) {
        unlink("\(folder)/\(name)")
    }

    /// Compiles one of the fixtures as an X client, and puts the program on the PATH as `name`.
    func build(_ fixture: String, as name: String) throws {
        mkdir("\(folder)/bin", 0o755)
        try run("gcc", "-Wall", "-Werror", "-o", "\(folder)/bin/\(name)", "\(Self.fixtures)/\(fixture).c", "-lX11")
    }

    /// Compiles one of the fixtures as a library, and returns the words that make a program preload it.
    func preloading(_ fixture: String, defining macro: String? = nil) throws -> [String] {
        let library = "\(folder)/\(fixture).so"
        let command = ["gcc", "-shared", "-fPIC", "-o", library, "\(Self.fixtures)/\(fixture).c"]
        let compiler = try start(command + (macro.map { ["-D" + $0] } ?? [])).wait(limit: 60)
        guard compiler.status == 0 else { throw Trouble(description: "\(command) failed: \(compiler.errors)") }
        return ["env", "LD_PRELOAD=" + library]
    }

    func lines(of name: String) -> [String] {
        contents(of: "\(folder)/\(name)").split(separator: "\n").map(String.init)
    }
}
