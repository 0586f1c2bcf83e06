import IdleCore

/// The settings while they are being put together, with where each came from.
struct Draft {
    var settings = Configuration()
    /// What `protect` lines outside a section match, and all that those rules share.
    var plain = Rule(name: "", matches: [])
    var problems: [Problem] = []
    var home: String?
    /// The values now being applied come from the system's policy.
    var isFromSystem = false
    private var origins: [(key: String, origin: Origin)] = []

    init(home: String?) {
        self.home = home
    }

    func origin(of key: String) -> Origin? {
        origins.last { $0.key == key }?.origin
    }

    mutating func note(_ key: String, from origin: Origin) {
        origins.removeAll { $0.key == key }
        origins.append((key, origin))
    }

    func access(_ mode: Access.Mode, to assignment: Assignment) -> Access {
        var access = Access(mode)
        (access.words, access.home, access.isFromSystem) = (assignment.words, home, isFromSystem)
        return access
    }

    mutating func apply(_ document: Document) {
        problems += document.problems
        let table = Setting.all
        for assignment in document.assignments { apply(assignment, .set, from: table) }
        for section in document.sections { add(section) }
    }

    /// A bad value leaves the old one.
    mutating func apply(_ assignment: Assignment, _ mode: Access.Mode, from table: [Setting]) {
        guard let setting = table.first(where: { $0.name == assignment.key }) else { return }
        var access = access(mode, to: assignment)
        let stepCount = settings.steps.count
        setting.visit(&access, &self)
        guard accept(access, of: assignment), !access.keptOld else { return }
        note(assignment.key, from: assignment.origin)
        if settings.steps.count > stepCount { note("step \(settings.steps[stepCount].name)", from: assignment.origin) }
    }

    mutating func accept(_ access: Access, of assignment: Assignment) -> Bool {
        guard let mistake = access.mistake else { return true }
        let name = (assignment.origin == .flag ? "--" : "") + assignment.key
        problems.append(Problem(origin: assignment.origin, text: "\(name): \(mistake.text)"))
        return false
    }

    /// Turns each `protect` line into a rule. `window-timeout` also serves every section that has no timeout.
    mutating func finishRules() {
        for match in plain.matches {
            let (key, value) = match.written
            var rule = plain
            (rule.name, rule.matches) = (key == "match" ? value : "\(key)=\(value)", [match])
            settings.rules.append(rule)
            note("protect \(rule.name)", from: origin(of: "protect") ?? .flag)
        }
        plain.matches = []
        for index in settings.rules.indices where settings.rules[index].timeout == nil {
            settings.rules[index].timeout = plain.timeout
        }
    }
}

/// The settings that are more than one field of a common kind.
extension Draft {
    mutating func timeout(_ access: inout Access) {
        if access.mode == .show, settings.followsServer { return access.visit(showing: ["xset"]) { _ in } }
        guard access.text.trimmed.lowercased() != "xset" else {
            settings.followsServer = true
            return
        }
        access.duration(&settings.timeout, isPositive: true)
        if access.mode == .set, access.mistake == nil { settings.followsServer = false }
    }

    mutating func onSleep(_ access: inout Access) {
        let modes = SleepMode.allCases
        let chosen = access.choice(of: modes.map { $0.rawValue }, current: settings.onSleep.rawValue)
        if let chosen { settings.onSleep = modes[chosen] }
    }

    mutating func session(_ access: inout Access) {
        access.visit(showing: settings.session.map { [$0] } ?? []) {
            settings.session = $0.text.isEmpty ? nil : $0.text
        }
    }

    mutating func protect(_ access: inout Access) {
        access.visit(showing: []) { access throws(UsageError) in plain.matches.append(try Match(parsing: access.text)) }
    }

    mutating func notWhen(_ access: inout Access) {
        access.visit(showing: settings.notWhen.map { $0.text }) { access throws(UsageError) in
            settings.notWhen = try access.command(access.text).map { settings.notWhen + [$0] } ?? []
        }
    }

    mutating func ignoreDevice(_ access: inout Access) {
        access.visit(showing: settings.ignoredDevices.map { $0.text }) { access throws(UsageError) in
            guard !access.text.isEmpty else { throw UsageError("it needs a device's name, as xinput lists it") }
            settings.ignoredDevices.append(Glob(access.text))
        }
    }

    mutating func step(_ access: inout Access) {
        access.visit(showing: []) { access throws(UsageError) in
            let words = access.words
            guard words.count == 2 || words.count == 3, let run = try access.command(words[1]) else {
                throw UsageError("it takes a duration, a command and its undo, like 4m 'xset dpms force off' ''")
            }
            let after = try Access.duration(in: words[0], isPositive: true)
            let undo = try access.command(words.count == 3 ? words[2] : "")
            settings.steps.append(Step(name: "\(settings.steps.count + 1)", after: after, run: run, undo: undo))
        }
    }
}

extension Rule {
    mutating func action(_ access: inout Access) {
        let chosen = access.choice(of: Action.allCases.map { $0.rawValue }, current: action.rawValue)
        if let chosen { action = Action.allCases[chosen] }
    }

    mutating func reveal(_ access: inout Access) {
        let chosen = access.choice(of: Reveal.allCases.map { $0.rawValue }, current: reveal.rawValue)
        if let chosen { reveal = Reveal.allCases[chosen] }
    }
}
