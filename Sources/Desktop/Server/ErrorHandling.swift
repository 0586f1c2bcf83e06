import CX11
import Synchronization

/// Keeps Xlib from exiting the process after an error on one of xlull's connections. The connections of a host program
/// that uses `IdleKit` keep their own error handling.
enum ErrorHandling {
    private struct Shared: Sendable {
        /// The addresses of the `Display` structures of xlull's connections.
        var displays: [Int] = []
        var hostsHandler: XIOErrorHandler?
        var ourAddress = 0
    }

    private static let shared = Mutex(Shared())

    static func install(on display: OpaquePointer) {
        // Another client's window can vanish between any two requests, so errors are expected. This hook drops an error
        // as Xlib decodes it, so the error never reaches the handler that the whole process shares.
        for code: Int32 in 1...255 { XESetWireToError(display, code) { _, _, _ in 0 } }
        let survive: XIOErrorExitHandler = { display, _ in
            shim_discard_requests(display)
            // Xlib expects to exit here, and leaves the display locked against every other thread.
            XUnlockDisplay(display)
        }
        XSetIOErrorExitHandler(display, survive, nil)
        // A lost connection can be caught only by the process-wide I/O error handler, whose default exits.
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
            // If the host program has set a handler of its own meanwhile, that handler is kept.
            let current = XSetIOErrorHandler(shared.hostsHandler)
            if unsafeBitCast(current, to: Int.self) != shared.ourAddress { XSetIOErrorHandler(current) }
        }
    }
}
