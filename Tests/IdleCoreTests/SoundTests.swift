import Testing

@testable import IdleCore

/// Telling a film and a call from music, and `ignore-inhibitor`.
struct SoundTests {
    private static let chromium = InhibitorFacts.Program(client: 1, name: "chromium", isChromium: true)
    private static let music = Inhibitor(source: .dbus, name: "firefox-esr", reason: "Playing audio")
    private static let sources = "0\tout.monitor\tmodule-null-sink.c\n1\tmic\tmodule-alsa-card.c\n"

    private static func stream(_ kind: String, of name: String, _ lines: String...) -> String {
        let fields = (["Client: 3", "Corked: no"] + lines).map { "\t\($0)\n" }.joined()
        return "\(kind) #5\n\(fields)\tProperties:\n\t\tapplication.name = \"\(name)\"\n\n"
    }

    private func serving(_ configure: (inout Configuration) -> Void = { _ in }) -> World {
        let world = World(configure)
        world.send(.serviceChanged(isServing: true))
        return world
    }

    @Test(arguments: [
        ("Playing audio", false), ("audio-playing", false), ("Audiowiedergabe", false), ("音声を再生中", false),
        ("Playing video", true), ("Video Wake Lock", true), ("", true),
    ])
    func firefoxsSoundHoldsOnlyOnRequest(reason: String, holds: Bool) {
        for heedsSound in [false, true] {
            let world = serving { $0.notWhenAudio = heedsSound }
            world.send(.inhibitorsChanged(.dbus, [Inhibitor(source: .dbus, name: "firefox", reason: reason)]))
            world.wait(11.m)
            #expect(world.lockTimes.isEmpty == (holds || heedsSound))
            #expect(world.status.inhibitors.count == (holds || heedsSound ? 1 : 0))
        }
    }

    @Test(arguments: [true, false])
    func chromiumsSuspensionIsSoundWhereAFilmWouldBeToldOnTheBus(isServing: Bool) {
        let world = World()
        world.send(.serviceChanged(isServing: isServing))
        world.desktopInhibitors.saverSuspenders = [Self.chromium]
        world.wait(11.m)
        #expect(world.lockTimes.isEmpty == !isServing)
    }

    @Test(arguments: [false, true])
    func theEndOfEachSongDoesNotPostponeTheLock(isIgnoredByName: Bool) {
        let world = serving {
            $0.notWhenAudio = isIgnoredByName
            $0.ignoredInhibitors = isIgnoredByName ? [Glob("chromium")] : []
        }
        world.chromiums = [Self.chromium]
        for song in 1...5 {
            world.wait(until: (3 * song).m)
            world.resetCounter()
        }
        #expect(world.lockTimes.map(\.components.seconds) == [600])
    }

    @Test func aPlayersResetCountsBesideChromium() {
        let world = serving()
        world.chromiums = [Self.chromium]
        world.wait(until: 3.m)
        world.resetCounter()
        world.send(.saverReset)
        world.wait(until: 6.m)
        world.resetCounter()
        world.wait(20.m)
        #expect(world.lockTimes == [13.m])
    }

    @Test(arguments: [("Firefox", true), ("Audacity", false)])
    func aBrowserThatAlsoRecordsIsInACall(recorder: String, holds: Bool) {
        let world = serving()
        world.soundListing = Self.sources + Self.stream("Source Output", of: recorder, "Source: 1")
        world.send(.inhibitorsChanged(.dbus, [Self.music]))
        world.wait(30.m)
        #expect(world.lockTimes.isEmpty == holds)
        #expect(world.status.inhibitors.map(\.reason) == (holds ? ["is in a call"] : []))
    }

    @Test func onlyProgramsOwnStreamsCount() {
        let listing = [
            Self.sources, Self.stream("Sink Input", of: "mpv"), Self.stream("Sink Input", of: "mpv"),
            Self.stream("Sink Input", of: "paused", "Corked: yes"),
            Self.stream("Sink Input", of: "loopback", "Client: n/a"),
            Self.stream("Sink Input", of: "effect", "\tnode.virtual = \"true\""),
            Self.stream("Source Output", of: "cava", "Source: 0"),
            Self.stream("Source Output", of: "mixer", "Source: 1", "Resample method: peaks"),
            Self.stream("Source Output", of: "a = \"b\"", "Source: 1"),
        ]
        let found = SoundStreams(listing: listing.joined()).inhibitors
        #expect(found.map { "\($0.name) \($0.reason)" } == ["mpv plays sound", "a = \"b\" records sound"])
    }

    @Test(arguments: [("PLAY*", false), ("*ilm", false), ("play", true)])
    func anIgnoredNameOrReasonDoesNotHold(glob: String, holds: Bool) {
        let world = World { $0.ignoredInhibitors = [Glob(glob)] }
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.wait(11.m)
        #expect(world.lockTimes.isEmpty == holds)
        #expect(world.notices.contains(.inhibited(.film)) == holds)
    }

    @Test func anIgnoredProgramsResetsAndHeartbeatsDoNotHoldEither() {
        let world = World { $0.ignoredInhibitors = [Glob("mpv")] }
        world.desktopInhibitors.saverSuspenders = [InhibitorFacts.Program(client: 1, name: "mpv")]
        for minute in 0...20 {
            world.wait(until: minute.m + 1.s)
            world.resetCounter()
            world.send(.saverReset)
            world.send(.heartbeat(from: "mpv"))
        }
        #expect(world.lockTimes == [10.m])
    }

    @Test func aReloadWeighsThemAgain() {
        let world = World()
        world.send(.inhibitorsChanged(.dbus, [.film]))
        world.wait(30.m)
        var stricter = world.machine.configuration
        stricter.ignoredInhibitors = [Glob("player")]
        world.send(.reconfigured(stricter))
        world.wait(30.m)
        #expect(world.notices.contains(.uninhibited(.film)))
        #expect(world.lockTimes == [40.m])
    }
}
