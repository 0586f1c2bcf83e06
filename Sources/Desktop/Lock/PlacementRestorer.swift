import CX11
import IdleCore
import Linux

/// A window manager takes a window with no frame for a new one when that is remapped. This asks for what it forgets.
struct PlacementRestorer {
    private struct Place {
        let window: WindowID
        let workspace: UInt32?
        let states: [Atom]
    }

    /// A toolkit adds its shadow to a window that has its own size again, and so resizes it once more.
    private static let settling: Duration = .milliseconds(150)

    let connection: XConnection

    /// Keeps the windows' own sizes, states and workspaces. `remap` returns once one is shown again.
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

    /// The manager would take the enlarged size for the window's own. One that is tiled at an edge would lose its tile.
    private func returnToOwnSize(_ place: Place) {
        let enlargements = Atoms.enlargements.map { $0.map { connection.atoms[$0] } }
        let states = enlargements.filter { $0.allSatisfy(place.states.contains) }.joined()
        guard !states.isEmpty else { return }
        var width = connection.size(of: place.window)?.width
        var settledAt: Instant?
        for state in states { connection.askToSet(state: state, false, of: place.window) }
        // On a busy machine GTK takes its time over the shadow, and the window would stay smaller by that much.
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
