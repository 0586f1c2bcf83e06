import CX11
import IdleCore
import Linux

/// Restores what a window manager forgets when a window with no frame is remapped. The manager treats such a window as
/// new, so the window's size, states and workspace have to be requested again.
struct PlacementRestorer {
    private struct Place {
        let window: WindowID
        let workspace: UInt32?
        let states: [Atom]
    }

    /// How long a window's width must stay the same to count as final. A toolkit adds its shadow to a window that has
    /// returned to its normal size, and so resizes the window once more.
    private static let settling: Duration = .milliseconds(150)

    let connection: XConnection

    /// Calls `remap` for each window, and preserves the window's normal size, states and workspace. `remap` must return
    /// only once the window is shown again.
    func keepPlaces(of windows: [WindowID], through remap: (WindowID) -> Void) {
        for place in windows.map(place) {
            returnToOwnSize(place)
            remap(place.window)
            restore(place)
        }
    }

    private func place(of window: WindowID) -> Place {
        let workspace = connection.property(.workspace, of: window)?.numbers.first
        return Place(window: window, workspace: workspace, states: connection.states(of: window))
    }

    /// Takes a window out of its maximised or fullscreen state, because after the remap the window manager would
    /// treat the enlarged size as the normal one. A window that is tiled at an edge is left alone, since it would
    /// lose its tile.
    private func returnToOwnSize(_ place: Place) {
        let enlargements = Atoms.enlargements.map { $0.map { connection.atoms[$0] } }
        let states = enlargements.filter { $0.allSatisfy(place.states.contains) }.joined()
        guard !states.isEmpty else { return }
        var width = connection.size(of: place.window)?.width
        var settledAt: Instant?
        for state in states { connection.askToSet(state: state, false, of: place.window) }
        // On a busy machine GTK is slow to add the shadow. Without these waits, the window would stay smaller by the
        // size of the shadow.
        connection.awaitManager { connection.size(of: place.window)?.width != width }
        connection.awaitManager {
            connection.property(.shadow, of: place.window)?.numbers.allSatisfy { $0 == 0 } != true
        }
        connection.awaitManager {
            let newWidth = connection.size(of: place.window)?.width
            if newWidth != width { (width, settledAt) = (newWidth, .now + Self.settling) }
            return Instant.now.hasReached(settledAt)
        }
    }

    private func restore(_ place: Place) {
        connection.askToSet(state: connection.atoms[.demandsAttention], false, of: place.window)
        for state in place.states { connection.askToSet(state: state, true, of: place.window) }
        if let workspace = place.workspace { connection.askToMove(place.window, toWorkspace: workspace) }
        guard place.states.contains(connection.atoms[.hidden]) else { return }
        XIconifyWindow(connection.display, Window(place.window), Int32(connection.defaultScreen))
    }
}
