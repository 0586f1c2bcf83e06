// Draws what the daemon asks for, on the socket that it was started with, until the daemon hangs up.
//
// As a process of its own, which runs only while there is something to show, it keeps fonts out of the waiting
// daemon's memory, and a slow or crashing font library delays no cover and no lock.

import CX11
import Desktop
import Linux

guard let socket = try? Descriptor.handed(), socket.peer != nil else {
    Output.error.line("xlull-painter: this is a part of xlull, which starts it when it has text to show")
    Process.exit(2)
}
Process.dieWithParent()
Translation.start()
// The daemon reports a painter that cannot be kept running, and a display that has gone.
guard let connection = try? XConnection(to: nil) else { Process.exit(1) }
// Xft would draw on after the server has gone, until Xlib's buffer is full and it crashes.
XSetIOErrorExitHandler(connection.display, { _, _ in Process.exit(0) }, nil)
guard let painter = try? Painter(connection, serving: socket) else { Process.exit(1) }
painter.run()
Process.exit(0)
