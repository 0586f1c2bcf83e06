/// An order for the X server.
package enum DesktopEffect: Equatable, Sendable {
    case setInterests(DesktopInterests)
    case selectInput(InputSelection)
    /// Answered by `Event.idleSampled`, if the server answers.
    case sampleIdle
    /// Have the server note when its idle counter reaches this time; see `IdleSample.hasStayedBusy`.
    case markIdle(Duration?)
    /// End the server's screensaver, and turn the monitor on. Answered by `Event.screenWoken`, if either was needed.
    case wakeScreen
    /// Answered by `Event.desktopInspected`.
    case findInhibitors
    /// Answered by `Event.resetSuspectsFound`.
    case findResetSuspects
    /// Hold `XScreenSaverSuspend`, which keeps the server from blanking the screen and from turning it off.
    case suspendSaver(Bool)
    /// Answered by `Event.pointerFound`.
    case findWindowsUnderPointer

    /// Answered by `Event.displayProbed`.
    case probeDisplay(DisplayProbe.Depth)
    /// While it is on, `Event.grabsWitnessed` comes.
    case witnessGrabs(Bool)
    case sendEscape
    /// Move the pointer by a pixel, and back.
    case nudgePointer
    /// End the move, the resize or the switcher that the window manager is in, by events that only it gets.
    case interruptManager(frame: WindowID)
    /// Unmap each of these windows and map it again, until the grabs have ended. If the shield is up, it takes them.
    case breakGrabs(Devices, trying: [WindowID])
    /// With nil it goes, and the focus returns. While it is up, `Event.displayChanged` comes.
    case shield(ShieldPlan?)
    /// When the shield goes, ask the window manager again for the focus that the locker has just asked it for.
    case repeatActivation
    /// Close the connection of the program that a window belongs to.
    case disconnectOwner(of: WindowID)

    /// End the connection that a dead daemon has left, and take its grabs over in the same step.
    case endPredecessor
    /// Tell the keepers that stand by not to take this daemon's place.
    case markExit

    case windows(WindowEffect)
    /// Find out whether the server has carried out the orders so far. Answered by `Event.serverSynced`.
    case sync
}

/// An order about other programs' windows. While the server does not answer, these wait for it, in order.
package enum WindowEffect: Equatable, Sendable {
    /// Turning it on is answered by `Event.windowsSeen`.
    case watch(Bool)
    /// Cover windows, or change the captions of covered ones.
    case cover([Cover])
    case uncover([WindowID])
    case closeMenus([WindowID])
    /// End any grab that these windows hold, and leave them open.
    case endGrabs([WindowID])
    case askToClose(WindowID)
    /// Empty the selections that these windows' programs own.
    case emptySelections([WindowID])
    /// Raise a window and give it the focus.
    case activate(WindowID)
    /// These three outlast the daemon.
    case noteHeldUnder([String], on: WindowID)
    case noteMatchedTitles([String], on: WindowID)
    case noteSealedRules([String])
}

/// The facts that cost something to gather, and are gathered only where a setting needs them.
package struct DesktopInterests: Equatable, Sendable {
    package var ignoredDevices: [Glob] = []
    /// Which process each window belongs to.
    package var wantsProcesses: Bool = false
    /// Which window each key and click went to.
    package var wantsWindowUse: Bool = false
    package var fullscreenWindows: FullscreenScope = .none
    /// At the server's own timeout the notifier is to be seen, and not a blank screen.
    package var keepsServerFromBlanking: Bool = false

    package init() {}

    init(_ configuration: Configuration) {
        ignoredDevices = configuration.ignoredDevices
        wantsProcesses = configuration.needsWindowProcesses
        wantsWindowUse = configuration.hasWindowTimeouts
        fullscreenWindows = configuration.notWhenFullscreen
        keepsServerFromBlanking =
            (configuration.isLike(.xssLock) && configuration.followsServer)
            || (configuration.onXset == .timeout && configuration.xsetNotifier != nil)
    }
}

/// The raw input to select.
package enum InputSelection: Equatable, Sendable {
    case everything
    /// All but motion.
    case presses
    case nothing
}

package struct Cover: Equatable, Sendable {
    package var window: WindowID
    package var caption: Caption

    package init(window: WindowID, caption: Caption) {
        self.window = window
        self.caption = caption
    }
}
