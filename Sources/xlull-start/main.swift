import Linux

// The keeper is a program and not a systemd unit, because most desktops never start such a unit, and systemd's user
// manager has neither the session's environment nor its lifetime.
Process.openStandardStreams()
// Under the name xlull-start, `pkill xlull` would kill the keeper together with the daemon.
Process.rename(to: "keeper")
do throws(SystemError) {
    try Keeper(arguments: Array(CommandLine.arguments.dropFirst())).run()
} catch {
    Output.error.line("xlull-start: cannot start: \(error.text)")
    Process.exit(1)
}
