import Linux

// It is no systemd unit, because most desktops never start one, and the user's manager has neither the session's
// environment nor its lifetime.
Process.openStandardStreams()
// Under its own name, `pkill xlull` would end it with the daemon.
Process.rename(to: "keeper")
do throws(SystemError) {
    try Keeper(arguments: Array(CommandLine.arguments.dropFirst())).run()
} catch {
    Output.error.line("xlull-start: cannot start: \(error.text)")
    Process.exit(1)
}
