import IdleCore

/// The inhibitor that Xfce's power manager relays, under the name of its library, for anything that keeps the machine
/// awake, including music. Xfce's presentation mode uses the same name.
enum XfceRelay {
    static let name = "libxfce4ui"
    private static let interface = "org.freedesktop.PowerManagement.Inhibit"
    private static let settings = "org.xfce.Xfconf"

    /// The match rules for the signals after which `isForSound` may give a different answer.
    static let rules = [
        "interface='\(interface)',member='HasInhibitChanged'",
        "interface='\(settings)',member='PropertyChanged',arg0='xfce4-power-manager'",
    ]

    /// Passes `finish` true if the relayed inhibitor comes from a player and presentation mode is off.
    static func isForSound(on bus: BusConnection, then finish: @escaping (Bool) -> Void) {
        bus.call("org.freedesktop.PowerManagement", interface.asObjectPath, interface, "HasInhibit") { [unowned bus] in
            guard $0.number("b") == 1 else { return finish(false) }
            let mode: [Argument] = [.text("xfce4-power-manager"), .text("/xfce4-power-manager/presentation-mode")]
            bus.call(settings, settings.asObjectPath, settings, "GetProperty", mode) {
                finish($0.variantNumber("b") != 1)
            }
        }
    }
}
