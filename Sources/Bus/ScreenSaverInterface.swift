/// The names of `org.freedesktop.ScreenSaver`, and its description for `Introspect`.
enum ScreenSaverInterface {
    static let name = "org.freedesktop.ScreenSaver"
    /// The object paths of the service. Firefox and VLC use the first, Chromium and KeePassXC the second.
    static let paths = ["/ScreenSaver", "/org/freedesktop/ScreenSaver"]

    /// Returns the introspection XML for a path, or nil if there is no object at or below that path.
    static func introspection(of path: String) -> String? {
        switch path {
        case "/": #"<node><node name="ScreenSaver"/><node name="org"/></node>"#
        case "/org": #"<node><node name="freedesktop"/></node>"#
        case "/org/freedesktop": #"<node><node name="ScreenSaver"/></node>"#
        default: paths.contains(path) ? description : nil
        }
    }

    private static let description = """
        <node>
          <interface name="org.freedesktop.DBus.Introspectable">
            <method name="Introspect"><arg name="xml" type="s" direction="out"/></method>
          </interface>
          <interface name="org.freedesktop.ScreenSaver">
            <method name="Lock"/>
            <method name="SetActive">
              <arg name="active" type="b" direction="in"/><arg name="done" type="b" direction="out"/>
            </method>
            <method name="GetActive"><arg name="active" type="b" direction="out"/></method>
            <method name="GetActiveTime"><arg name="seconds" type="u" direction="out"/></method>
            <method name="GetSessionIdleTime"><arg name="seconds" type="u" direction="out"/></method>
            <method name="SimulateUserActivity"/>
            <method name="Inhibit">
              <arg name="application" type="s" direction="in"/><arg name="reason" type="s" direction="in"/>
              <arg name="cookie" type="u" direction="out"/>
            </method>
            <method name="UnInhibit"><arg name="cookie" type="u" direction="in"/></method>
            <signal name="ActiveChanged"><arg name="active" type="b"/></signal>
          </interface>
        </node>

        """
}
