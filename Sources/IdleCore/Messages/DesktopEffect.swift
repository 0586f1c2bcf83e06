/// An order for the X server.
package enum DesktopEffect: Equatable, Sendable {
    case setInterests(DesktopInterests)
    case selectInput(InputSelection)
    /// Answered by `Event.idleSampled`, if the server answers.
    case sampleIdle
    /// Have the server record whether its idle counter reaches this time; see `IdleSample.hasStayedBusy`.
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
    /// Turn the witnessing of grabs on or off. While it is on, the adapter reports `Event.grabsWitnessed`.
    case witnessGrabs(Bool)
    case sendEscape
    /// Move the pointer by a pixel, and back.
    case nudgePointer
    /// End the window manager's interactive move, resize or window switcher, with synthetic events that only the window
    /// manager receives.
    case interruptManager(frame: WindowID)
    /// Remap these windows one after another, until the grabs have ended. If the shield is up, it takes the freed
    /// grabs.
    case breakGrabs(Devices, trying: [WindowID])
    /// Show or update the shield. With nil, remove it and give the focus back. While the shield is up, the adapter
    /// reports `Event.displayChanged`.
    case shield(ShieldPlan?)
    /// When the shield is removed, repeat the locker's request that the window manager activate the previously focused
    /// window.
    case repeatActivation
    /// Make these windows draw again once the compositor has caught up, even if they are waiting for it.
    case redraw([WindowID])
    /// Close the connection of the program that a window belongs to.
    case disconnectOwner(of: WindowID)

    /// Close the X connection that a dead daemon has left open, and take its grabs over in the same step.
    case endPredecessor
    /// Mark on the root window that this daemon was asked to exit, so that keepers on standby do not replace it.
    case markExit

    case windows(WindowEffect)
    /// Find out whether the server has carried out the orders so far. Answered by `Event.serverSynced`.
    case sync
}

/// An order about other programs' windows. While the server does not answer, such orders are queued in sequence.
package enum WindowEffect: Equatable, Sendable {
    /// Start or stop following the windows. Starting is answered by `Event.windowsSeen`.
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
    /// This case and the next two store X properties, which outlast the daemon.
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
    /// True if the server must not blank the screen at its own screensaver timeout, so that the notifier stays visible.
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
    /// All input except motion.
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
