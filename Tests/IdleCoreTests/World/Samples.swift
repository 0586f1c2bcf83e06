@testable import IdleCore

extension WindowInfo {
    /// Makes a window. Windows with the same `id / 10` belong to the same X connection.
    static func make(_ id: WindowID, _ className: String = "emr", _ change: (inout WindowInfo) -> Void = { _ in })
        -> WindowInfo
    {
        var window = WindowInfo(id: id)
        window.className = className
        window.owner = id / 10
        change(&window)
        return window
    }

    static func page(_ id: WindowID, _ title: String, _ change: (inout WindowInfo) -> Void = { _ in }) -> WindowInfo {
        make(id, "browser") {
            $0.title = title
            change(&$0)
        }
    }
}

extension Rule {
    static func emr(_ change: (inout Rule) -> Void = { _ in }) -> Rule {
        var rule = Rule(name: "emr", matches: [.className(Glob("emr"))])
        change(&rule)
        return rule
    }

    static func records(_ change: (inout Rule) -> Void = { _ in }) -> Rule {
        var rule = Rule(name: "records", matches: [.title(Glob("Records*"))])
        change(&rule)
        return rule
    }

    /// A policy's rule with its own timeout of two minutes, whose windows are revealed only by unlocking the screen.
    static func clinic(_ change: (inout Rule) -> Void = { _ in }) -> Rule {
        records {
            $0.timeout = 2.m
            $0.reveal = .unlock
            $0.policy = "policy"
            $0.lockers = [.shell("locker")]
            change(&$0)
        }
    }
}

extension Inhibitor {
    static let film = Inhibitor(source: .dbus, name: "player", reason: "film")
}
