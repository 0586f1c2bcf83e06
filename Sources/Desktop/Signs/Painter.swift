import CX11
import IdleCore
import Linux

/// Draws captions, the banner and messages.
///
/// It runs in a process of its own, and only while there is something to show. So fonts cost the waiting daemon no
/// memory, and a slow or crashing font library delays no cover and no lock.
package final class Painter {
    private struct Caption {
        let window: WindowID
        let text: String
        var isStale = true
    }

    /// The name under which the daemon starts its own binary as the painter.
    package static var processName: String { "xlull-painter" }

    private let connection: Connection
    private let typesetter: Typesetter
    /// By cover.
    private var captions = WindowTable<Caption>()
    private var banner: (strip: Strip, end: Instant, seconds: Int)?
    private var message: Strip?

    private init(_ connection: Connection) throws(Library.Missing) {
        self.connection = connection
        typesetter = try Typesetter(connection.display)
    }

    /// Serves the daemon until it hangs up. Returns what went wrong, if anything.
    package static func run() -> String? {
        Process.setName(processName)
        guard let connection = try? Connection(to: nil), let loop = try? EventLoop(), let alarm = try? Alarm(on: loop),
            let socket = try? Descriptor.handed()
        else { return nil }
        let painter: Painter
        do { painter = try Painter(connection) } catch { return "no text can be shown without \(error.name)" }
        var isWanted = true
        let channel = Channel(socket, on: loop, lineLimit: 65536, backlogLimit: 4096)
        channel.start(onLine: { if let sign = Sign(line: $0) { painter.show(sign) } }, onClose: { isWanted = false })
        loop.watch(connection.descriptor) {}
        while isWanted, !connection.isLost {
            alarm.set(to: painter.countDown()?.sinceBoot)
            repeat {
                while let event = connection.nextEvent() {
                    if painter.isDismissal(event) { channel.send("dismissed\n") } else { painter.notice(event) }
                }
            } while painter.drawCaptions()
            if !connection.isLost { loop.turn() }
        }
        return nil
    }

    private func show(_ sign: Sign) {
        switch sign {
        case .caption(let cover, let window, let text):
            XSelectInput(connection.display, Window(cover), ExposureMask | StructureNotifyMask)
            XSelectInput(connection.display, Window(window), StructureNotifyMask)
            captions[cover] = Caption(window: window, text: text)
        case .banner(let end):
            banner = end.map { (Strip(connection, typesetter, isAlarm: false), $0, -1) }
        case .message(let text):
            message = text.map { _ in Strip(connection, typesetter, isAlarm: true) }
            message?.show(text.map { $0 + " Click to dismiss." })
        }
    }

    /// Returns when the number next changes.
    private func countDown() -> Instant? {
        guard let (strip, end, shown) = banner else { return nil }
        let seconds = max(((end - .now).wholeMilliseconds + 999) / 1000, 1)
        if seconds != shown { strip.show("Locking in \(seconds) s. Move the mouse or press a key to stay.") }
        banner?.seconds = seconds
        return seconds > 1 ? end - .seconds(seconds - 1) : nil
    }

    private func isDismissal(_ event: XEvent) -> Bool {
        event.type == ButtonRelease && message?.owns(event.xany.window) == true
    }

    private func notice(_ event: XEvent) {
        let window = WindowID(truncatingIfNeeded: event.xany.window)
        switch event.type {
        case Expose:
            captions[window]?.isStale = true
            for strip in [banner?.strip, message] where strip?.owns(event.xany.window) == true { strip?.show() }
        case ConfigureNotify:
            for index in captions.values.indices where captions.values[index].window == window {
                captions.values[index].isStale = true
            }
        case DestroyNotify:
            captions[window] = nil
        default:
            break
        }
    }

    /// Returns whether there were any to draw.
    private func drawCaptions() -> Bool {
        let stale = captions.values.indices.filter { captions.values[$0].isStale }
        for index in stale {
            captions.values[index].isStale = false
            let caption = captions.values[index]
            guard let size = connection.answer(connection.askGeometry(of: caption.window)) else { continue }
            let lines = typesetter.lines(of: caption.text, within: Int32(size.width) - 2 * typesetter.lineHeight)
            typesetter.draw(
                lines, on: Window(captions.ids[index]), width: Int32(size.width), height: Int32(size.height))
        }
        return !stale.isEmpty
    }
}
