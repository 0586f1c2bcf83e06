import Bus
import Daemon
import IdleCore
import Linux

/// What `--check` says of the desktop's own lock screen, its timeout and its inhibitors.
struct DesktopCheckup {
    private static let notRunning = "not running"

    private let configuration: Configuration
    private let patience: Duration
    private var locker: DesktopLocker?
    private var inhibitorSources: [String] = []

    init(on display: DisplayName, _ configuration: Configuration, within patience: Duration) {
        self.configuration = configuration
        self.patience = patience
        var lockers = DesktopLockers()
        if let loop = try? EventLoop() {
            let services = DesktopServices(on: loop, isElsewhere: display.isAnotherDisplay) { event in
                if case .desktopLockerChanged(let locker) = event { lockers.note(locker) }
            }
            loop.turn(while: { services?.awaitsReplies == true }, within: patience)
            inhibitorSources = services?.inhibitorSources ?? []
        }
        locker = lockers.current(expecting: configuration.desktopLocker)
    }

    var facts: [String] {
        let sources = inhibitorSources.isEmpty ? "none can be read" : inhibitorSources.joined(separator: ", ")
        guard let locker else {
            return ["desktop: no lock screen of its own"]
                + (inhibitorSources.isEmpty ? [] : ["desktop's inhibitors: \(sources)"])
        }
        let use =
            configuration.lockers(beside: locker).first == .desktop
            ? "xlull locks with it" : "the lock command comes first"
        return [
            "desktop: \(locker.profile.name) (\(standing(of: locker))); \(use)",
            "desktop's own timeout: \(timeout(of: locker.profile)); xlull's: \(configuration.timeoutText)",
            "desktop's inhibitors: \(sources)",
        ]
    }

    var findings: [Finding] {
        guard let locker else {
            let text = "locker = desktop, but no desktop's lock screen was found"
            return configuration.locker == .desktop ? [Finding(.desktopLockMissing, text)] : []
        }
        if standing(of: locker) == Self.notRunning, configuration.lockers(beside: locker).first == .desktop {
            return [Finding(.desktopLockMissing, "\(locker.profile.name) is to lock the screen, and is not running")]
        }
        guard let test = locker.profile.service?.switchedOffTest, output(of: test + " && echo off") == "off" else {
            return []
        }
        let text = "the desktop's lock is switched off, so \(locker.profile.name) cannot lock the screen"
        return [Finding(configuration.lockers(beside: locker).first == .desktop ? .desktopLockOff : .other, text)]
    }

    private func standing(of locker: DesktopLocker) -> String {
        let isRunning =
            locker.profile.service == nil && SystemEnvironment().runningPrograms.contains(locker.profile.name)
        if isRunning { return "running" }
        return locker.pid.map { "pid \($0)" }
            ?? (locker.profile.quirks.contains(.startsOnDemand) ? "starts when asked" : Self.notRunning)
    }

    private func timeout(of profile: LockerProfile) -> String {
        // gsettings prints the type before the number.
        guard let desktop = profile.desktop, let word = output(of: desktop.timeoutQuery)?.split(separator: " ").last,
            let count = Double(word), (0..<1e7).contains(count)
        else { return "unknown" }
        return count == 0 ? "off" : (desktop.timeoutUnit * count).text
    }

    private func output(of line: String) -> String? {
        Children.output(of: ["sh", "-c", "exec 2>/dev/null; " + line], within: patience)?.trimmed
    }
}
