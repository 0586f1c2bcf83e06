import Control
import Desktop
import IdleCore
import Linux

/// An error that ends xlull early, with one line for stderr and the exit status.
package struct Failure: Error, Equatable {
    package let status: ExitStatus
    package let text: String
    /// True if the failure is that another daemon is running on the display.
    package private(set) var isDisplayTaken: Bool = false

    package init(_ status: ExitStatus, _ text: String) {
        self.status = status
        self.text = text
    }

    package static let anotherUsersDaemon: Failure = Failure(.failed, "the daemon on this display is another user's")
    package static let hungUp: Failure = Failure(.failed, "the daemon hung up without an answer")

    package init(noDaemonOn display: DisplayName) {
        self.init(.noDaemon, "no daemon is running on \(display.text)")
    }

    init(daemon pid: Int, isRunningOn display: DisplayName) {
        self.init(.failed, "a daemon is already running on \(display.text) (xlull --set changes it), with pid \(pid)")
        isDisplayTaken = true
    }

    init(_ error: SystemError) {
        self.init(.failed, "cannot start: \(error.text)")
    }

    init(_ error: DisplayError, on display: DisplayName) {
        switch error {
        case .cannotOpen: self.init(.failed, "cannot open the display \(display.text)")
        case .missingExtension(let name):
            self.init(.failed, "the X server on \(display.text) lacks the \(name) extension")
        case .wayland:
            self.init(.failed, "this is a Wayland session, where X sees only part of the input; xlull needs an X11 one")
        }
    }
}

/// Writes a message to stderr without blocking. If the reader has stalled, the line is dropped.
package func complain(_ text: String) {
    Output.error.offer("xlull: \(text.printable)\n")
}
