import IdleCore

/// Xfce's power manager passes on whatever keeps the machine awake, music too, under its library's name. Its
/// presentation mode has the same name.
enum XfceRelay {
    static let name = "libxfce4ui"
    private static let interface = "org.freedesktop.PowerManagement.Inhibit"
    private static let settings = "org.xfce.Xfconf"

    /// The signals after which `isForSound` may have another answer.
    static let rules = [
        "interface='\(interface)',member='HasInhibitChanged'",
        "interface='\(settings)',member='PropertyChanged',arg0='xfce4-power-manager'",
    ]

    /// Tells whether the relayed inhibitor is some player's, with no presentation beside it.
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
