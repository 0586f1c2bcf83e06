import CX11
import IdleCore
import Linux

/// Why a display cannot be used.
package enum DisplayError: Error, Equatable, Sendable {
    case cannotOpen
    case missingExtension(String)
    case wayland
}

/// A connection to the X server that survives its errors and its death, and does not wait long for its answers.
///
/// Xlib does the work. Requests with replies go through the XCB connection beneath it, where many can be
/// under way at once and the wait for a reply can have a limit.
package final class XConnection {
    /// The parts of xlull that want a root window's events.
    enum RootListener {
        case windowWatcher, shield
    }

    /// A server that takes longer over one reply is taken to have stopped, and locks go ahead without it.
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
    /// The request that the server has left unanswered.
    private var overdue: UInt32?
    private var rootMasks: [RootListener: Int] = [:]
    /// It stays true, because a grab of the keyboard can be ended only by the protocol that began it.
    var hasMetMutter = false
    /// The helper window of a dead daemon whose connection is still open.
    package internal(set) var predecessor: WindowID?
    /// Nil unless the last one has hung.
    var chromiumSearch: BackgroundTask<[Int]>?

    /// Nil where the server lacks XInput 2.2, as X2Go's and TightVNC's do. Before 2.2, raw events stop during a grab.
    private(set) lazy var inputOpcode: Int32? = {
        var version: (major: Int32, minor: Int32) = (2, 2)
        guard let opcode = Self.opcode(of: "XInputExtension", on: display),
            XIQueryVersion(display, &version.major, &version.minor) == Success, version >= (2, 2)
        else { return nil }
        return opcode
    }()

    /// False for X2Go's and TightVNC's servers, and over a network.
    private(set) lazy var namesProcesses: Bool = pid(of: WindowID(helper)) != nil || isStalled

    /// With nil, it opens `$DISPLAY`.
    package init(to name: String?) throws(DisplayError) {
        guard let display = XOpenDisplay(name), let xcb = XGetXCBConnection(display) else { throw .cannotOpen }
        ErrorHandling.install(on: display)
        xlib = display
        self.xcb = xcb
        root = XDefaultRootWindow(display)
        idMask = xcb_get_setup(xcb).pointee.resource_id_mask
        atoms = Atoms(xcb)
        // XCB would otherwise look each one up at its first use, and wait for that without limit.
        hasXTest = shim_has_xtest(xcb) != 0
        hasXResource = shim_has_xresource(xcb) != 0
        helper = Self.makeUnseenWindow(on: display)
    }

    /// An unmapped window beside the screen, which the window manager never sees.
    static func makeUnseenWindow(on display: OpaquePointer) -> Window {
        var attributes = XSetWindowAttributes()
        attributes.override_redirect = 1
        return XCreateWindow(
            display, XDefaultRootWindow(display), -1, -1, 1, 1, 0, 0, UInt32(InputOnly), nil, UInt(CWOverrideRedirect),
            &attributes)
    }

    deinit {
        // Closing waits for the server, so a stalled one is cut off first.
        if isStalled { shutDownSocket(descriptor) }
        _ = Signals.withoutBrokenPipe { XCloseDisplay(display) }
        ErrorHandling.remove(from: xlib)
    }

    /// For Xlib's calls. They stay harmless after the server has gone, so that no caller has to look first.
    package var display: OpaquePointer {
        if isLost { shim_discard_requests(xlib) }
        return xlib
    }

    package var descriptor: Int32 { XConnectionNumber(display) }
    /// Nil for a server on another machine, or in another container.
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

    /// The same for all resources of one client.
    func owner(of window: WindowID) -> UInt32 {
        window & ~idMask
    }

    func isOurs(_ window: WindowID) -> Bool {
        owner(of: window) == owner(of: WindowID(helper)) || owner(of: window) == predecessor.map(owner)
    }

    /// A connection has one mask on a window, so that on the default root is the sum of its listeners'.
    func selectEvents(_ mask: Int, onRoot window: WindowID, for listener: RootListener) {
        if window == rootID { rootMasks[listener] = mask }
        XSelectInput(display, Window(window), window == rootID ? rootMasks.values.reduce(0, |) : mask)
    }

    /// Xlib's own requests wait without limit, so this comes before them.
    package func isAnswering() -> Bool {
        guard !isStalled, !isLost else { return false }
        return reply(to: getFocus()) != nil
    }

    /// Whether a server that had stalled has just been heard from.
    package func hasRecovered() -> Bool {
        var reply: UnsafeMutableRawPointer?
        guard let overdue, xcb_poll_for_reply(xcb, overdue, &reply, nil) != 0 else { return false }
        free(reply)
        self.overdue = nil
        return true
    }

    /// Waits for the reply to a request, within limits. Nil if it was an error, as for a window that has gone.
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

    /// The next event, if one has come. A round trip can queue events while the socket stays quiet, so the loop must
    /// take them all before it sleeps.
    package func nextEvent() -> XEvent? {
        guard !isLost, XPending(display) > 0 else { return nil }
        var event = XEvent()
        XNextEvent(display, &event)
        return event
    }
}
