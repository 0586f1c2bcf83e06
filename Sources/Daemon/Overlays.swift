import Control
import Desktop
import IdleCore
import Linux

/// All text on the screen: the banner, the windows' warnings, the message, the note that xlull was switched on or off,
/// and the captions. Each has its own painter, so each can be removed by killing a process. That works whatever state
/// the process is in.
final class Overlays {
    /// A painter, and what it is to show.
    private final class Slot {
        let painter: PainterProcess
        var overlays: [Overlay] = [] {
            didSet { painter.stop() }
        }

        init(on loop: EventLoop) {
            painter = PainterProcess(on: loop)
        }
    }

    /// How long the note that xlull was switched on or off is shown, which is long enough to read two lines.
    private static let switchTime: Duration = .seconds(3)

    private let covers: Covers
    private let captionPainter: PainterProcess
    private let banner: Slot
    private let warnings: Slot
    private let message: Slot
    private let switchWord: Slot
    private var switchWordEnd: Instant?
    private var notice = Overlay.notice("")

    init(for covers: Covers, on loop: EventLoop) {
        self.covers = covers
        captionPainter = PainterProcess(on: loop)
        banner = Slot(on: loop)
        warnings = Slot(on: loop)
        message = Slot(on: loop)
        switchWord = Slot(on: loop)
        message.painter.onDismissal = { [weak self] in self?.showMessage(nil) }
    }

    private var slots: [Slot] { [banner, warnings, message, switchWord] }

    /// The next time at which a dead painter is due to be restarted, or the note of a switch is due to be removed.
    var deadline: Instant? {
        .earliest(slots.compactMap { $0.painter.deadline }.min(), captionPainter.deadline, switchWordEnd)
    }

    func showBanner(_ countdown: LockCountdown?) {
        banner.overlays = countdown.map { [.banner($0)] } ?? []
    }

    func showWindowWarnings(_ new: [WindowWarning]) {
        warnings.overlays = new.map { .windowWarning($0) }
    }

    func showMessage(_ new: ScreenMessage?) {
        message.overlays = new.map { [.message($0)] } ?? []
        if new != nil { switchWord.overlays = [] }
    }

    func showSwitch(isEnabled: Bool, until end: Instant?) {
        switchWord.overlays = [.switched(isEnabled: isEnabled, until: end)]
        switchWordEnd = .now + Self.switchTime
    }

    func setNotice(_ text: String) {
        notice = .notice(text)
        for painter in slots.map({ $0.painter }) + [captionPainter] { painter.stop() }
    }

    /// Starts, updates and stops the painters. It is called after the orders have been carried out, so that no painter
    /// starts before the locker.
    func flush() {
        if Instant.now.hasReached(switchWordEnd) {
            switchWord.overlays = []
            switchWordEnd = nil
        }
        for slot in slots where !slot.overlays.isEmpty { slot.painter.keepShowing([notice] + slot.overlays) }
        let newCaptions = covers.takeNewCaptions()
        guard !covers.isEmpty else { return captionPainter.stop() }
        captionPainter.keepShowing(
            [notice] + covers.allCaptions.map(Overlay.init), changes: newCaptions.map(Overlay.init))
    }
}

extension Overlay {
    fileprivate init(_ label: Covers.Label) {
        self = .caption(cover: label.cover, window: label.window, label.caption)
    }
}
