import CX11
import IdleCore
import Linux

/// Why a display cannot be used.
package enum DisplayError: Error, Equatable, Sendable {
    case cannotOpen
    case missingExtension(String)
    case wayland
}

/// A connection to the X server that survives X errors and the server's death, and never waits long for a reply.
///
/// Most requests use Xlib. Requests with replies go through the XCB connection beneath Xlib, where many can be under
/// way at once and the wait for a reply can have a time limit.
package final class XConnection {
    /// The parts of xlull that want a root window's events.
    enum RootListener {
        case windowWatcher, shield, saverStatus
    }

    /// The longest wait for one reply. A server that takes longer counts as stalled, and locks go ahead without it.
    private static let patience: Duration = .seconds(1)

    private let xlib: OpaquePointer
    let xcb: OpaquePointer
    package let root: Window
    /// An unmapped window of our own.
    let helper: Window
    let atoms: Atoms
    let hasXTest: Bool
    let hasXResource: Bool
    private let idMask: UInt32
    /// The sequence number of the request whose reply timed out. Nil unless the server is stalled.
    private var overdue: UInt32?
    private var rootMasks: [RootListener: Int] = [:]
    /// True once Mutter has been seen as the window manager at a cover or a shield. It switches key grabs to the core
    /// protocol. The value stays true, because a keyboard grab can be released only through the protocol that made it.
    var hasMetMutter = false
    /// The helper window of a dead daemon whose connection is still open.
    package internal(set) var predecessor: WindowID?
    /// The background task that looks for Chromium-based programs. Nil unless the last search has hung.
    var chromiumSearch: BackgroundTask<[Int]>?

    /// The major opcode of XInput. Nil if the server lacks XInput 2.2, as X2Go's and TightVNC's servers do. Older
    /// versions are of no use, because their raw events stop during a grab.
    private(set) lazy var inputOpcode: Int32? = {
        var version: (major: Int32, minor: Int32) = (2, 2)
        guard let opcode = Self.opcode(of: "XInputExtension", on: display),
            XIQueryVersion(display, &version.major, &version.minor) == Success, version >= (2, 2)
        else { return nil }
        return opcode
    }()

    /// True if the server can tell a client's pid. It is false for X2Go's and TightVNC's servers, and over a network.
    private(set) lazy var namesProcesses: Bool = pid(of: WindowID(helper)) != nil || isStalled

    /// Opens the display `name`, or `$DISPLAY` if `name` is nil.
    package init(to name: String?) throws(DisplayError) {
        guard let display = XOpenDisplay(name), let xcb = XGetXCBConnection(display) else { throw .cannotOpen }
        ErrorHandling.install(on: display)
        xlib = display
        self.xcb = xcb
        root = XDefaultRootWindow(display)
        idMask = xcb_get_setup(xcb).pointee.resource_id_mask
        atoms = Atoms(xcb)
        // XCB would otherwise query each extension at its first use, and wait for that reply without limit.
        hasXTest = shim_has_xtest(xcb) != 0
        hasXResource = shim_has_xresource(xcb) != 0
        helper = Self.makeUnseenWindow(on: display)
    }

    /// Creates an unmapped, off-screen window. It is override-redirect, so the window manager never manages it.
    static func makeUnseenWindow(on display: OpaquePointer) -> Window {
        var attributes = XSetWindowAttributes()
        attributes.override_redirect = 1
        return XCreateWindow(
            display, XDefaultRootWindow(display), -1, -1, 1, 1, 0, 0, UInt32(InputOnly), nil, UInt(CWOverrideRedirect),
            &attributes)
    }

    deinit {
        // XCloseDisplay waits for the server, so the socket to a stalled server is shut down first.
        if isStalled { shutDownSocket(descriptor) }
        _ = Signals.withoutBrokenPipe { XCloseDisplay(display) }
        ErrorHandling.remove(from: xlib)
    }

    /// The display to pass to Xlib. Xlib's calls stay harmless after the connection is lost, so no caller has to check
    /// `isLost` first.
    package var display: OpaquePointer {
        if isLost { shim_discard_requests(xlib) }
        return xlib
    }

    package var descriptor: Int32 { XConnectionNumber(display) }
    /// The server's pid, or nil if the server is on another machine or in another container.
    package var serverPid: Int? { (try? Descriptor(copying: descriptor))?.peer.flatMap { $0.pid > 0 ? $0.pid : nil } }
    package var isLost: Bool { xcb_connection_has_error(xcb) != 0 }
    var isStalled: Bool { overdue != nil }

    static func opcode(of name: String, on display: OpaquePointer) -> Int32? {
        var opcode: Int32 = 0
        var firstEvent: Int32 = 0
        var firstError: Int32 = 0
        return XQueryExtension(display, name, &opcode, &firstEvent, &firstError) != 0 ? opcode : nil
    }

    package func has(extension name: String) -> Bool {
        Self.opcode(of: name, on: display) != nil
    }

    /// Returns the id of the client that owns a resource. The result is the same for all resources of one client.
    func owner(of window: WindowID) -> UInt32 {
        window & ~idMask
    }

    func isOurs(_ window: WindowID) -> Bool {
        owner(of: window) == owner(of: WindowID(helper)) || owner(of: window) == predecessor.map(owner)
    }

    /// Selects events on a root window for one listener. A connection has only one event mask on a window, so the mask
    /// on the default root is the union of all listeners' masks.
    func selectEvents(_ mask: Int, onRoot window: WindowID, for listener: RootListener) {
        if window == rootID { rootMasks[listener] = mask }
        XSelectInput(display, Window(window), window == rootID ? rootMasks.values.reduce(0, |) : mask)
    }

    /// Makes a round trip, and returns true if the server answers in time. Call this method before an Xlib request that
    /// has a reply, because Xlib waits without limit.
    package func isAnswering() -> Bool {
        guard !isStalled, !isLost else { return false }
        return reply(to: getFocus()) != nil
    }

    /// Returns true if a stalled server has just sent the overdue reply, which ends the stall.
    package func hasRecovered() -> Bool {
        var reply: UnsafeMutableRawPointer?
        guard let overdue, xcb_poll_for_reply(xcb, overdue, &reply, nil) != 0 else { return false }
        free(reply)
        self.overdue = nil
        return true
    }

    /// Waits for the reply to a request, for a limited time. Returns nil if the server stalls, or if the request
    /// failed, as it does for a destroyed window.
    func reply<Value>(to sequence: UInt32, _ read: (UnsafeMutableRawPointer) -> Value) -> Value? {
        guard !isStalled else {
            xcb_discard_reply(xcb, sequence)
            return nil
        }
        var reply: UnsafeMutableRawPointer?
        var error: UnsafeMutablePointer<xcb_generic_error_t>?
        xcb_flush(xcb)
        while xcb_poll_for_reply(xcb, sequence, &reply, &error) == 0 {
            guard awaitReady(descriptor, within: Self.patience) else {
                overdue = sequence
                return nil
            }
        }
        defer {
            free(reply)
            free(error)
        }
        return reply.map(read)
    }

    /// Returns the next event, or nil if none has arrived. A round trip can queue events and leave the socket with
    /// nothing to read, so the loop must take all events before it sleeps.
    package func nextEvent() -> XEvent? {
        guard !isLost, XPending(display) > 0 else { return nil }
        var event = XEvent()
        XNextEvent(display, &event)
        return event
    }
}
