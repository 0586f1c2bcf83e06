/// Where the daemon is between its start and its exit.
enum Lifecycle {
    case new
    case running
    case stopping(Shutdown)
    case stopped(Shutdown)

    var isRunning: Bool {
        if case .running = self { true } else { false }
    }

    mutating func displayClosed() {
        guard case .stopping(var stop) = self else { return }
        stop.displayClosed()
        self = .stopping(stop)
    }
}
