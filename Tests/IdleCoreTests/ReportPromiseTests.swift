import Control
import Report
import TestSupport
import Testing

@testable import IdleCore

/// Promise 13 of docs/architecture.md. Seeded days go through the log into the report, and a referee that has watched
/// the desk must agree with the report.
struct ReportPromiseTests {
    private typealias Kind = Desk.Finding.Kind

    /// Keeps its own account of what the person did, when the machine slept, and what held the keyboard. It reads none
    /// of the core's notices.
    private final class Referee {
        private(set) var findings: [(kind: Kind, at: Duration)] = []
        private(set) var longest = Duration.zero
        private(set) var provenLocks = 0
        private let limit: Duration?
        /// When the current absence began, or nil while the desk is locked.
        private var openSince: Duration? = .zero
        private var slept = Duration.zero
        private var wasHeld = false

        init(_ world: World, limit: Duration?) {
            self.limit = limit
            world.observe = { [unowned self, unowned world] in
                let isHeld = world.display.holdingLocker != nil
                if isHeld, !wasHeld {
                    provenLocks += 1
                    endAbsence(at: world.now)
                }
                wasHeld = isHeld
            }
            world.inspect = { [unowned self, unowned world] effect in
                guard case .run(let job) = effect else { return }
                if job.isLocker, world.locker == .locksNothing { note(.unproven, at: world.now) }
                guard job.role == "on-lock-failure" else { return }
                // Before a sleep, a command that locks nothing counts as a failure and not as an unproven lock.
                if world.locker == .locksNothing, findings.last?.kind == .unproven { findings.removeLast() }
                note(.failed, at: world.now)
            }
        }

        func note(_ kind: Kind, at time: Duration) {
            findings.append((kind, time))
        }

        func endAbsence(at time: Duration) {
            guard let length = openSince.take().map({ time - $0 - slept }) else { return }
            longest = max(longest, length)
            if length > limit ?? length { note(.late, at: time) }
        }

        func personCame(at time: Duration) {
            endAbsence(at: time)
            (openSince, slept) = (time, .zero)
        }

        func machineSlept(_ length: Duration) {
            slept += length
        }
    }

    enum Story: CaseIterable {
        /// Anything happens, and the report is given a limit.
        case givenLimit
        /// The daemon stalls at times, or its locker is missing. The report uses the daemon's own limit.
        case ownLimit
        /// Films and pauses keep the desk open, as the settings allow.
        case allowedDelays
    }

    private static let start = 1_790_000_000_000

    private static func play(_ story: Story, in world: World, _ referee: Referee, _ random: inout Seeded) {
        // The person is back.
        world.wait(10.s)
        world.input()
        world.unlock()
        referee.personCame(at: world.now)
        world.wait(10.s)
        world.request(.enable)
        world.send(.inhibitorsChanged(.dbus, []))
        // The end of a film resets the server's counter, which hides any input in the same moment.
        world.wait(1.s)
        world.input()
        referee.personCame(at: world.now)
        let lockers: [World.Locker] = [.stays, .stays, .forks, .slow, .missing, .locksNothing]
        world.locker = random.pick(story == .allowedDelays ? Array(lockers.prefix(4)) : lockers)
        var mayDie = world.locker == .stays
        switch random.number(0...7) {
        case 0 where story != .ownLimit:
            world.send(.inhibitorsChanged(.dbus, [.film]))
        case 1 where story != .ownLimit:
            world.request(.disable(for: nil))
            referee.note(.disabled, at: world.now)
        case 2 where story != .allowedDelays:
            world.wait(1.m)
            world.stall(random.number(1...40).m)
        case 3:
            world.restartDaemon()
            referee.note(.killed, at: world.now)
        case 4, 5:
            world.wait(random.number(1...200).s)
            let length = random.number(1...600).m
            let isAnnounced = random.oneIn(2)
            if isAnnounced { world.send(.sleepAnnounced(limit: 5.s)) }
            world.wait(isAnnounced ? 5.s : .zero)
            referee.machineSlept(length)
            world.sleep(length)
        case 6 where story != .ownLimit:
            world.wait(4.m)
            world.request(random.pick([.enable, .reset]))
        default:
            mayDie = mayDie && random.oneIn(2)
        }
        world.wait(random.number(1...random.pick([60, 900, 9000])).s + 333.ms)
        guard mayDie, world.state == .locked || world.state == .active, random.oneIn(3) else { return }
        world.killKeptDaemon()
        referee.note(.killed, at: world.now)
        world.wait(random.number(1...900).s)
    }

    private static func lines(of world: World) -> [String] {
        world.reports.map { time, notice, idleness in
            var record = Record(
                notice, at: Timestamp(millisecondsSince1970: start + time.wholeMilliseconds), idleness: { idleness },
                describe: { _ in
                    var client = JSONObject()
                    client.add("user", "u")
                    return client
                })
            record.sign(host: "pc", user: "u", display: ":0")
            return String(record.line(.json).dropLast())
        }
    }

    private static func times(_ times: [Duration], missingFrom others: [Duration]) -> [Duration] {
        times.filter { time in !others.contains { (time - 2.s...time + 2.s).contains($0) } }
    }

    @Test(arguments: Story.allCases, 0..<6)
    func theReportFindsWhatHappenedAndNothingElse(story: Story, seed: Int) throws {
        var random = Seeded(seed)
        let world = World {
            $0.timeout = 5.m
            $0.grace = random.pick([0.s, 40.s])
            $0.onSleep = random.pick(story == .ownLimit ? [.lock, .count] : SleepMode.allCases)
            $0.maxInhibit = random.pick([20.m, nil])
            $0.auditLog = .syslog
            $0.onLockFailure = .shell("alarm")
        }
        let givenLimit = story == .givenLimit ? random.pick([5.m + 1500.ms, 7.m, 31.m]) : nil
        let ownLimit = story == .ownLimit ? 5.m + world.machine.configuration.grace + 5.s : nil
        let referee = Referee(world, limit: givenLimit ?? ownLimit)
        for _ in 0..<120 { Self.play(story, in: world, referee, &random) }
        world.request(.exit)
        referee.endAbsence(at: world.now)
        world.wait(5.s)

        // The log is rotated, and its files come in any order.
        let lines = Self.lines(of: world)
        let cuts = ([0, lines.count] + (0..<5).map { _ in random.number(0...lines.count) }).sorted()
        let files = zip(cuts, cuts.dropFirst()).map { LogInMemory(lines: Array(lines[$0..<$1])) }.shuffled(
            using: &random)
        let desk = try #require(try Report.of(files, limit: givenLimit)?.desks.first)
        for kind in Kind.allCases {
            let found = desk.findings.filter { $0.kind == kind }.map { ($0.time - Self.start).ms }
            let real = referee.findings.filter { $0.kind == kind }.map(\.at)
            #expect(Self.times(real, missingFrom: found) == [], "\(kind) was missed")
            #expect(Self.times(found, missingFrom: real) == [], "\(kind) was made up")
            #expect(found.count == real.count, "\(kind)")
        }
        #expect(desk.provenLocks == referee.provenLocks)
        #expect(abs((desk.longestOpenIdle ?? 0) - referee.longest.wholeMilliseconds) < 2000)
        #expect(desk.blindSpots == [.stopped])
        #expect(referee.findings.contains { $0.kind == .late } == (story != .allowedDelays))
    }
}
