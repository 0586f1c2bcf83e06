import CX11
import IdleCore

/// Covers windows with child windows. The covers and grabs belong to the connection, so they go when it closes, as when
/// xlull is killed.
///
/// The inner cover is larger than any window can become, so a resize never reveals anything. The outer cover lies above
/// the window, inside the window's frame. It hides the children that the application adds later, and whatever the
/// application draws through its children.
package final class Covers {
    private struct Entry {
        let inner: Window
        var outer: Window?
        /// The cover's caption. Nil until the window is wholly covered.
        var caption: Caption?

        var covers: [Window] { [outer, inner].compactMap { $0 } }
    }

    /// The caption for one cover, and the window that the cover hides.
    package struct Label {
        package let cover: WindowID
        package let window: WindowID
        package let caption: Caption
    }

    private let connection: XConnection
    private let titles: Titles
    let keys: KeyBlocker
    private var entries: [WindowID: Entry] = [:]
    private var pressedCover: Window?
    private var retitled: Set<WindowID> = []
    private var recaptioned: Set<WindowID> = []

    package init(_ connection: XConnection) {
        self.connection = connection
        titles = Titles(connection: connection)
        keys = KeyBlocker(connection)
    }

    package var isEmpty: Bool { entries.isEmpty }

    package var allCaptions: [Label] { entries.keys.flatMap(captions) }

    /// Returns the captions that have changed since the last call.
    package func takeNewCaptions() -> [Label] {
        defer { recaptioned = [] }
        return recaptioned.flatMap(captions)
    }

    package func contains(_ window: WindowID) -> Bool {
        entries[window] != nil
    }

    /// True if the window is wholly covered: its titles are hidden and its keys are blocked too.
    func isFinished(_ window: WindowID) -> Bool {
        entries[window]?.caption != nil
    }

    /// Covers windows. On return the server has carried out all of the work, unless it has stalled. The contents are
    /// hidden first, and then come the titles, the keys and the captions.
    package func cover(_ covers: [Cover]) {
        let new = covers.map { $0.window }.filter { !contains($0) }
        let geometries = new.map(connection.getGeometry).map { connection.reply(to: $0) }
        for case (let window, let geometry?) in zip(new, geometries) {
            XSelectInput(
                connection.display, Window(window), WindowWatcher.mask | SubstructureNotifyMask | FocusChangeMask)
            entries[window] = Entry(inner: makeInner(in: window, depth: geometry.depth))
        }
        // After a stall the same order is carried out again, and finishes the windows that were only partly covered.
        let bare = covers.map { $0.window }.filter { contains($0) && !isFinished($0) }
        if !bare.isEmpty { titles.mark(anyHidden: true) }
        coverFrames(of: bare)
        titles.hide(bare)
        keys.raise(on: bare)
        guard connection.isAnswering() else { return }
        for cover in covers {
            entries[cover.window]?.caption = cover.caption
            recaptioned.insert(cover.window)
        }
    }

    package func uncover(_ windows: [WindowID]) {
        let covered = windows.filter(contains)
        titles.reveal(covered)
        guard !connection.isStalled else { return }
        for window in covered {
            remove(window)
            XSelectInput(connection.display, Window(window), WindowWatcher.mask)
        }
        if isEmpty, !covered.isEmpty { titles.mark(anyHidden: false) }
        _ = connection.isAnswering()
    }

    /// Makes the passive key grabs again, because a dead daemon's grabs may have blocked the first attempt.
    func raiseKeyGrabsAgain() {
        keys.raise(on: Array(entries.keys))
    }

    /// Puts back the titles that a daemon left hidden when it was killed, on the windows that are not covered again.
    func revealLeftoverTitles() {
        guard titles.mayBeHidden else { return }
        titles.reveal(connection.topLevelWindows().filter { !contains($0) })
        titles.mark(anyHidden: !isEmpty)
    }

    package func uncoverAll() {
        uncover(Array(entries.keys))
    }

    /// True if xlull may hold the keyboard, as it does after a key has activated one of its passive grabs.
    var mayHoldKeyboard: Bool { keys.mayHoldKeyboard }

    /// Releases the grabs that come from a key or a button being held down on a cover.
    func releaseGrabs() {
        keys.releaseKeyboard()
        if pressedCover != nil { XUngrabPointer(connection.display, 0) }
        pressedCover = nil
    }

    /// Handles an event. If the event completes a click on a cover, or a press of Enter or Space, returns the covered
    /// window. `addressee` tells which window a key was meant for.
    func notice(_ event: XEvent, addressee: (WindowID) -> WindowID = { $0 }) -> WindowID? {
        if let window = keys.notice(event).map(addressee), contains(window) { return window }
        let window = WindowID(truncatingIfNeeded: event.xany.window)
        switch event.type {
        case ButtonPress where event.xbutton.button <= 3:
            pressedCover = event.xany.window
        case ButtonRelease where pressedCover == event.xany.window && event.xbutton.button <= 3:
            // A click counts at the release. If the cover went at the press, the application would get the release.
            pressedCover = nil
            return entries.first { $0.value.inner == event.xany.window }?.key
        case PropertyNotify where contains(window) && titles.isTitle(event.xproperty.atom):
            retitled.insert(window)
        case CreateNotify, MapNotify, ConfigureNotify, ReparentNotify, CirculateNotify, DestroyNotify:
            if event.xany.send_event == 0 { follow(event, of: window) }
        default:
            break
        }
        return nil
    }

    /// Deals with all queued events, for a connection that is used for nothing but covers.
    package func keepUp() {
        _ = connection.hasRecovered()
        while let event = connection.nextEvent() {
            _ = notice(event)
            hideNewTitles()
        }
    }

    /// Hides the titles that applications have set since the last call.
    func hideNewTitles() {
        guard !retitled.isEmpty, !connection.isStalled else { return }
        titles.hide(retitled.filter(contains))
        if !connection.isStalled { retitled = [] }
    }

    private func follow(_ event: XEvent, of window: WindowID) {
        guard let entry = entries[window] else { return }
        // All of these event types have the affected window at the same offset, so `xmap` can read it.
        let subject = event.xmap.window
        if subject != Window(window) {
            if subject != entry.inner, event.type != DestroyNotify { XRaiseWindow(connection.display, entry.inner) }
        } else if event.type == DestroyNotify {
            remove(window)
            if isEmpty { titles.mark(anyHidden: false) }
        } else if event.type == ReparentNotify, !connection.isStalled {
            coverFrames(of: [window])
            recaptioned.insert(window)
        } else if event.type == ConfigureNotify, let outer = entry.outer {
            let place = event.xconfigure
            lay(outer, over: window, x: place.x, y: place.y, width: place.width, height: place.height)
        }
    }

    private func remove(_ window: WindowID) {
        guard let entry = entries[window] else { return }
        for cover in entry.covers { XDestroyWindow(connection.display, cover) }
        keys.lower(on: window)
        entries[window] = nil
        recaptioned.remove(window)
    }

    private func captions(of window: WindowID) -> [Label] {
        guard let entry = entries[window], let caption = entry.caption else { return [] }
        return entry.covers.map { Label(cover: WindowID($0), window: window, caption: caption) }
    }

    private func makeInner(in window: WindowID, depth: UInt8) -> Window {
        let cover = connection.makePanel(in: window, depth: Int(depth), size: XConnection.largestWindowSize)
        var attributes = XSetWindowAttributes()
        attributes.event_mask = ButtonPressMask | ButtonReleaseMask | PointerMotionMask | PointerMotionHintMask
        attributes.do_not_propagate_mask =
            ButtonPressMask | ButtonReleaseMask | PointerMotionMask | KeyPressMask | KeyReleaseMask
        XChangeWindowAttributes(connection.display, cover, UInt(CWEventMask | CWDontPropagate), &attributes)
        XMapWindow(connection.display, cover)
        return cover
    }

    private func coverFrames(of windows: [WindowID]) {
        let places = windows.map { (connection.queryTree(of: $0), connection.getGeometry(of: $0)) }
            .map {
                (frame: connection.reply(to: $0.0)?.parent ?? connection.rootID, geometry: connection.reply(to: $0.1))
            }
        let depths = places.map { connection.getGeometry(of: $0.frame) }.map { connection.reply(to: $0)?.depth }
        for (index, window) in windows.enumerated() {
            if let old = entries[window]?.outer { XDestroyWindow(connection.display, old) }
            entries[window]?.outer = nil
            guard places[index].frame != connection.rootID, let place = places[index].geometry,
                let depth = depths[index]
            else { continue }
            let cover = connection.makePanel(in: places[index].frame, depth: Int(depth), size: 1)
            // The outer cover lets pointer events through, because the window manager's click-to-focus would otherwise
            // stop working.
            connection.makeTransparentToInput(cover)
            lay(
                cover, over: window, x: Int32(place.x), y: Int32(place.y), width: Int32(place.width),
                height: Int32(place.height))
            XMapWindow(connection.display, cover)
            entries[window]?.outer = cover
        }
        // A reparented window's new cover must exist before another connection draws on it.
        _ = connection.isAnswering()
    }

    private func lay(_ cover: Window, over window: WindowID, x: Int32, y: Int32, width: Int32, height: Int32) {
        var changes = XWindowChanges(
            x: x, y: y, width: width, height: height, border_width: 0, sibling: Window(window), stack_mode: Above)
        XConfigureWindow(
            connection.display, cover, UInt32(CWX | CWY | CWWidth | CWHeight | CWSibling | CWStackMode), &changes)
    }
}
