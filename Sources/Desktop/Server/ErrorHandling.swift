import CX11
import Synchronization

/// Keeps Xlib from ending the process over our connections, and leaves a host program's connections as they were.
enum ErrorHandling {
    private struct Shared: Sendable {
        /// By address.
        var displays: [Int] = []
        var hostsHandler: XIOErrorHandler?
        var ourAddress = 0
    }

    private static let shared = Mutex(Shared())

    static func install(on display: OpaquePointer) {
        // Any foreign window can vanish between two requests. An error that is refused here, on its way from the
        // wire, never reaches the handler that the whole process shares.
        for code: Int32 in 1...255 { XESetWireToError(display, code) { _, _, _ in 0 } }
        let survive: XIOErrorExitHandler = { display, _ in
            shim_discard_requests(display)
            // Xlib expects to exit here, and leaves the display locked against every other thread.
            XUnlockDisplay(display)
        }
        XSetIOErrorExitHandler(display, survive, nil)
        // For a lost connection there is only the shared handler, whose default exits.
        let handler: XIOErrorHandler = { display in
            let shared = ErrorHandling.shared.withLock { $0 }
            return shared.displays.contains(Int(bitPattern: display)) ? 0 : shared.hostsHandler?(display) ?? 0
        }
        shared.withLock { shared in
            if shared.displays.isEmpty { shared.hostsHandler = XSetIOErrorHandler(handler) }
            shared.displays.append(Int(bitPattern: display))
            shared.ourAddress = unsafeBitCast(handler, to: Int.self)
        }
    }

    static func remove(from display: OpaquePointer) {
        shared.withLock { shared in
            if let index = shared.displays.firstIndex(of: Int(bitPattern: display)) {
                shared.displays.remove(at: index)
            }
            guard shared.displays.isEmpty else { return }
            // A handler that the host has set meanwhile stays.
            let current = XSetIOErrorHandler(shared.hostsHandler)
            if unsafeBitCast(current, to: Int.self) != shared.ourAddress { XSetIOErrorHandler(current) }
        }
    }
}
