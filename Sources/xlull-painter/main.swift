// Draws what the daemon asks for over the inherited socket, until the daemon closes that socket.
//
// The painter is a separate process, which runs only while there is something to show. This keeps fonts out of the
// daemon's memory, and a slow or crashing font library cannot delay a cover or a lock.

import CX11
import Desktop
import Linux

guard let socket = try? Descriptor.handed(), socket.peer != nil else {
    Output.error.line("xlull-painter: this is a part of xlull, which starts it when it has text to show")
    Process.exit(2)
}
Process.dieWithParent()
Translation.start()
// These failures print nothing, because the daemon itself reports a painter that keeps exiting and a lost display.
guard let connection = try? XConnection(to: nil) else { Process.exit(1) }
// The painter exits as soon as the server has gone. Otherwise Xft would go on drawing until Xlib's buffer is full, and
// then crash.
XSetIOErrorExitHandler(connection.display, { _, _ in Process.exit(0) }, nil)
guard let painter = try? Painter(connection, serving: socket) else { Process.exit(1) }
painter.run()
Process.exit(0)
