/// Where the daemon is between its start and its exit.
enum Lifecycle {
    case new
    case running
    case stopping(Shutdown)
    case stopped(Shutdown)

    var isRunning: Bool {
        if case .running = self { true } else { false }
    }

    mutating func probed(_ probe: DisplayProbe?) {
        changeStop { $0.probed(probe) }
    }

    mutating func displayClosed() {
        changeStop { $0.displayClosed() }
    }

    private mutating func changeStop(_ change: (inout Shutdown) -> Void) {
        guard case .stopping(var stop) = self else { return }
        change(&stop)
        self = .stopping(stop)
    }
}
