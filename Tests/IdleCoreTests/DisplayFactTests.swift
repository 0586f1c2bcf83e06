import Testing

@testable import IdleCore

/// What the core makes of the facts that the X server gives.
struct DisplayFactTests {
    @Test(arguments: [SaverCause.request, .timeout])
    func onlyASaverThatWasAskedForLocks(cause: SaverCause) {
        let world = World()
        world.send(.saverActivated(cause))
        #expect(world.notices.contains(.locking(.screensaver)) == (cause == .request))
    }

    @Test func theServersOwnTimeoutShowsThatItsTimeWasShortened() {
        let world = World { $0.followsServer = true }
        world.saver.timeout = 60.m
        world.wait(20.m)
        world.saver.timeout = 1.m
        world.send(.saverActivated(.timeout))
        #expect(world.status.timeout == 1.m)
    }

    @Test(arguments: [(FullscreenScope.active, "game", true), (.none, "game", false), (.any, "i3lock", false)])
    func aFullscreenWindowInhibitsOnRequestUnlessItIsALocker(scope: FullscreenScope, name: String, inhibits: Bool) {
        let world = World { $0.notWhenFullscreen = scope }
        world.desktopInhibitors = InhibitorFacts(fullscreenClasses: [name])
        world.wait(11.m)
        #expect(world.lockTimes.isEmpty == inhibits)
    }

    @Test(arguments: [Request.clear, .restore])
    func aRequestAboutWindowsIsDoneOnlyOnceTheServerHasAnswered(_ request: Request) {
        let world = World(windows: [.make(10)]) { $0.rules = [.emr()] }
        #expect(world.reply(to: world.request(request)) == .done)
        world.display.isAnswering = false
        guard case .error(.failed, let text) = world.reply(to: world.request(request)) else {
            Issue.record("the request did not fail")
            return
        }
        #expect(text.hasPrefix("the X server does not answer"))
    }
}
