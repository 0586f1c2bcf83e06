internal import Desktop
internal import IdleCore
internal import Linux

/// Hides an X window's contents and titles, and keeps keys and the pointer from reaching the window, until
/// ``restore()`` is called or the cover is deallocated.
///
/// The window stays where it is. Its dialogs are left alone, so one of them can ask for a login. A cover hides a
/// window from people, not from programs: any X client can remove it.
public final class WindowCover: Sendable {
    private final class Engine: Serviced {
        let connection: XConnection
        let covers: Covers
        private var watch: EventLoop.Watch?

        init(display: String?, on loop: EventLoop) throws {
            connection = try XConnection(to: display)
            covers = Covers(connection)
            watch = loop.watch(connection.descriptor)
        }

        func service() {
            covers.keepUp()
            if connection.isLost { watch = nil }
        }
    }

    private let worker: Worker<Engine>

    /// Covers a window. The X server has put the cover in place by the time this initialiser returns.
    ///
    /// - Parameters:
    ///   - window: The window's id.
    ///   - display: The display's name, or nil for `$DISPLAY`.
    /// - Throws: ``IdleError`` if the display or the window cannot be used.
    public init(window: UInt32, display: String? = nil) throws(IdleError) {
        worker = try Worker { loop, _ in try Engine(display: display, on: loop) }
        let error: IdleError? = worker.use { engine in
            engine.covers.cover([Cover(window: window, caption: Caption(.request, .click))])
            guard engine.connection.isAnswering() else { return .displayLost }
            return engine.covers.contains(window) ? nil : .noSuchWindow(window)
        }
        if let error { throw error }
    }

    deinit {
        restore()
    }

    /// Brings the window back as it was, with its latest title. Calling it again does nothing.
    public func restore() {
        worker.use { $0.covers.uncoverAll() }
    }
}
