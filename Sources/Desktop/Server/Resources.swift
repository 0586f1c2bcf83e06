import CX11

/// What the user has told the X server, with `xrdb` and `xset`.
extension XConnection {
    package func resource(_ name: String, of program: String) -> String? {
        XGetDefault(display, program, name).map { String(cString: $0) }
    }

    /// It builds no database, which would stay in memory.
    package func resourcesMention(_ text: String) -> Bool {
        XResourceManagerString(display).flatMap { strstr($0, text) } != nil
    }

    /// That of `xset s`. It is zero while the server's screensaver is off.
    package var saverTimeout: Duration? {
        reply(to: Cookie<xcb_get_screen_saver_reply_t>(sequence: xcb_get_screen_saver(xcb).sequence))
            .map { .seconds(Int($0.timeout)) }
    }
}
