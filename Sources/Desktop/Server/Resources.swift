import CX11

/// Reads the settings that the user has given the X server with `xrdb` and `xset`.
extension XConnection {
    package func resource(_ name: String, of program: String) -> String? {
        XGetDefault(display, program, name).map { String(cString: $0) }
    }

    /// True if the server's resource string contains `text`. A plain search avoids building an Xrm database, which
    /// would stay in memory.
    package func resourcesMention(_ text: String) -> Bool {
        XResourceManagerString(display).flatMap { strstr($0, text) } != nil
    }

    /// The timeout of `xset s`. It is zero while the server's screensaver is disabled.
    package var saverTimeout: Duration? {
        reply(to: Cookie<xcb_get_screen_saver_reply_t>(sequence: xcb_get_screen_saver(xcb).sequence))
            .map { .seconds(Int($0.timeout)) }
    }
}
