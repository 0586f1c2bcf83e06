import CX11
import IdleCore
import Linux

/// Gathers the facts about inhibitors that only the X server knows.
extension XConnection {
    func inhibitorFacts(fullscreenWindows scope: FullscreenScope) -> InhibitorFacts {
        guard !isStalled else { return InhibitorFacts() }
        let classes = fullscreenWindows(scope).map {
            property(.windowClass, of: $0)?.classNames.className ?? "a window"
        }
        var facts = InhibitorFacts(saverSuspenders: programs(behind: saverSuspenders()), fullscreenClasses: classes)
        let names = clients().compactMap(pid).map { Process(pid: $0).name }
        facts.quietCallers = InhibitorFacts.quietCallers.filter { browser in names.contains { $0.hasPrefix(browser) } }
        return facts
    }

    func resetSuspects() -> ResetSuspects {
        ResetSuspects(
            saverSuspenders: programs(behind: saverSuspenders()),
            chromiums: programs(behind: clients()).filter { $0.isChromium })
    }

    private func programs(behind clients: [WindowID]) -> [InhibitorFacts.Program] {
        let pids = clients.map(pid)
        let chromiums = chromiums(among: pids.compactMap { $0 })
        return zip(clients, pids).map { client, pid in
            InhibitorFacts.Program(
                client: client, name: pid.map { Process(pid: $0).name },
                isChromium: pid.map(chromiums.contains) ?? false)
        }
    }

    /// Returns the pids that belong to Chromium-based programs. The check runs in a background task, because a
    /// program's file may be on a network share that hangs. No program then counts as Chromium until the share is back.
    private func chromiums(among pids: [Int]) -> [Int] {
        guard !pids.isEmpty, chromiumSearch == nil || chromiumSearch?.result() != nil else { return [] }
        chromiumSearch = try? BackgroundTask { pids.filter { Process(pid: $0).isChromium } }
        guard let found = chromiumSearch?.result(within: .milliseconds(100)) else { return [] }
        chromiumSearch = nil
        return found
    }
}

extension Process {
    /// True if the process is built on Chromium. Derived browsers and Electron applications have names of their own,
    /// but all of them have `resources.pak` beside the executable.
    fileprivate var isChromium: Bool {
        name.hasPrefix("chromium") || name == "chrome" || hasFileBesideProgram("resources.pak")
    }
}
