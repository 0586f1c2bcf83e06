/// What xlull knows of polkit, whose agent asks for the password under `reveal = password`.
package enum Polkit {
    package static let action: String = "org.xlull.reveal"

    /// A shell command that exits 2 if polkit would ask for a password, 0 if it would authorise without asking, and 1
    /// if it would refuse.
    package static let inquiry: String = "pkcheck --action-id \(action) --process $PPID"
    /// A line for the shell that exits 0 if polkit has the action.
    private static let listing: String = "pkaction --action-id \(action)"

    /// The exit status with which `prompt` says that polkit cannot ask for the password.
    static let cannotAsk = 2

    /// The command that asks for the password, and exits 0 after the right one.
    ///
    /// polkit authorises root without asking, and a site's rules may do the same for other users. So if polkit has the
    /// action, the script first checks that polkit would ask. pkcheck exits 3 if its dialog is dismissed, and polkit
    /// closes the dialog when pkcheck is ended.
    package static let prompt: Command = .system(
        """
        exec >/dev/null 2>&1
        timeout 5 \(listing)
        case $? in 0) timeout 5 \(inquiry); [ $? = 2 ] ;; 124) false ;; esac || exit \(cannotAsk)
        \(inquiry) --allow-user-interaction
        case $? in 0) exit 0 ;; 1 | 3) exit 1 ;; *) exit \(cannotAsk) ;; esac
        """)

    /// True for the name of an agent's process, or the class of its dialog.
    package static func namesAgent(_ name: String) -> Bool {
        [Glob("*polkit*"), Glob("*policykit*")].contains { $0.matches(name) }
    }
}
