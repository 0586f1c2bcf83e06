import FoundationEssentials

/// The fields that the report needs from one line of the audit log. Times and durations are in milliseconds.
struct Entry: Equatable {
    enum Event: Equatable {
        case started(isSuccessor: Bool)
        /// `isSessionOver` is true if the daemon stopped because its display closed.
        case stopped(isSessionOver: Bool)
        case timeout
        case locking
        case locked(isProven: Bool)
        case confirmed
        case unlocked
        case lockFailed(String, isRetrying: Bool)
        /// A warning or a grace was cancelled.
        case active
        case absence
        case enabled
        case disabled(by: String?, duration: Int?)
        case sleep
        case resume(slept: Int)
        case alive(mayBeLocked: Bool, isEnabled: Bool)
        /// `audit-log` has been changed with `--set`, so the daemon's later lines may be in another log.
        case logMoved
        /// Any other event. Such a line shows only that the daemon was running, and perhaps its settings.
        case other
    }

    /// The value of a duration field: `untold` if the line lacks the field, and `off` if the field is null.
    enum Limit: Equatable {
        case untold, off
        case of(Int)
    }

    var event: Event
    /// The time of the event, in milliseconds since 1970.
    var time: Int
    /// The host's name. Releases before 0.3.0 do not log it, so for their lines it comes from syslog or the journal, or
    /// is nil.
    var host: String?
    var isOfOldRelease: Bool
    var user: String
    var display: String
    var idle: Int?
    var limit: Limit = .untold
    var timeout: Limit = .untold
    var hasPolicy: Bool?
    var lostBefore: Int = 0

    /// True if the daemon may write nothing more to this log.
    var isStop: Bool {
        if case .stopped = event { true } else { event == .logMoved }
    }
}

extension Entry: Decodable {
    private enum Key: String, CodingKey {
        case event, time, host, user, display, policy, successor, confirmed, error, retrying, by, state, enabled, reason
        case settings
        case auditLog = "audit-log"
        case idle = "idle_ms"
        case limit = "limit_ms"
        case timeout = "timeout_ms"
        case duration = "for_ms"
        case slept = "slept_ms"
        case lostBefore = "lost_before"
    }

    private typealias Fields = KeyedDecodingContainer<Key>

    private static let timeFormat = Date.ISO8601FormatStyle(includingFractionalSeconds: true)
    /// The range that a time or a duration must lie in. The maximum is about three hundred years, which is small enough
    /// that sums cannot overflow.
    private static let numbers = 0...10_000_000_000_000

    init(from decoder: any Decoder) throws {
        let fields = try decoder.container(keyedBy: Key.self)
        let name = try fields.decode(String.self, forKey: .event)
        let date = try Self.timeFormat.parse(fields.decode(String.self, forKey: .time))
        time = try Self.checked(Int(exactly: (date.timeIntervalSince1970 * 1000).rounded()) ?? -1, .time, fields)
        user = try fields.decode(String.self, forKey: .user)
        display = (try? fields.decode(String.self, forKey: .display)) ?? ""
        host = try? fields.decode(String.self, forKey: .host)
        isOfOldRelease = host == nil
        event = try Self.event(named: name, fields)
        lostBefore = try Self.number(.lostBefore, fields) ?? 0
        if event != .other {
            idle = try Self.number(.idle, fields)
            if idle != nil { limit = try Self.limit(.limit, fields) }
        }
        guard ["started", "reloaded", "set", "alive"].contains(name) else { return }
        timeout = try Self.limit(.timeout, fields)
        if fields.contains(.policy) { hasPolicy = try !fields.decodeNil(forKey: .policy) }
    }

    private static func event(named name: String, _ fields: Fields) throws -> Event {
        func flag(_ key: Key) throws -> Bool? {
            try fields.decodeIfPresent(Bool.self, forKey: key)
        }
        switch name {
        case "started": return try .started(isSuccessor: flag(.successor) == true)
        case "stopped":
            return try .stopped(isSessionOver: fields.decodeIfPresent(String.self, forKey: .reason) == "display-closed")
        case "timeout": return .timeout
        case "locking": return .locking
        case "locked": return try .locked(isProven: flag(.confirmed) == true)
        case "confirmed": return .confirmed
        case "unlocked": return .unlocked
        case "lock-failed":
            let error = try fields.decodeIfPresent(String.self, forKey: .error)
            return try .lockFailed(error ?? "the lock failed", isRetrying: flag(.retrying) == true)
        case "active": return .active
        case "absence": return .absence
        case "enabled": return .enabled
        case "disabled":
            let client = try? fields.nestedContainer(keyedBy: Key.self, forKey: .by)
            let user = try client?.decodeIfPresent(String.self, forKey: .user)
            return try .disabled(by: user, duration: number(.duration, fields))
        case "set":
            let settings = try? fields.nestedContainer(keyedBy: Key.self, forKey: .settings)
            return settings?.contains(.auditLog) == true ? .logMoved : .other
        case "sleep": return .sleep
        case "resume": return try .resume(slept: number(.slept, fields) ?? 0)
        case "alive":
            let state = try fields.decodeIfPresent(String.self, forKey: .state)
            return try .alive(mayBeLocked: state == "locked" || state == "locking", isEnabled: flag(.enabled) != false)
        default: return .other
        }
    }

    private static func limit(_ key: Key, _ fields: Fields) throws -> Limit {
        try number(key, fields).map(Limit.of) ?? (fields.contains(key) ? .off : .untold)
    }

    private static func number(_ key: Key, _ fields: Fields) throws -> Int? {
        try fields.decodeIfPresent(Int.self, forKey: key).map { try checked($0, key, fields) }
    }

    private static func checked(_ number: Int, _ key: Key, _ fields: Fields) throws -> Int {
        guard numbers.contains(number) else {
            throw DecodingError.dataCorruptedError(forKey: key, in: fields, debugDescription: "out of range")
        }
        return number
    }
}
