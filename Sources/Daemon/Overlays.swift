import Control
import Desktop
import IdleCore
import Linux

/// The banner, the windows' warnings, the message and the captions. Each has a painter of its own, so that each is
/// taken away by ending a process, which works whatever state that process is in.
final class Overlays {
    private let covers: Covers
    private let bannerPainter: PainterProcess
    private let warningPainter: PainterProcess
    private let messagePainter: PainterProcess
    private let captionPainter: PainterProcess
    private var banner: Overlay?
    private var warnings: [Overlay] = []
    private var message: Overlay?

    init(for covers: Covers, on loop: EventLoop) {
        self.covers = covers
        bannerPainter = PainterProcess(on: loop)
        warningPainter = PainterProcess(on: loop)
        messagePainter = PainterProcess(on: loop)
        captionPainter = PainterProcess(on: loop)
        messagePainter.onDismissal = { [weak self] in self?.showMessage(nil) }
    }

    /// When a painter that has died is next started.
    var deadline: Instant? {
        .earliest(bannerPainter.deadline, warningPainter.deadline, messagePainter.deadline, captionPainter.deadline)
    }

    func showBanner(until end: Instant?) {
        bannerPainter.stop()
        banner = end.map { .banner(until: $0) }
    }

    func showWindowWarnings(_ new: [WindowWarning]) {
        warningPainter.stop()
        warnings = new.map { .windowWarning($0) }
    }

    func showMessage(_ new: ScreenMessage?) {
        messagePainter.stop()
        message = new.map { .message($0) }
    }

    /// Called once the orders are carried out, so that no painter starts before the locker.
    func flush() {
        if let banner { bannerPainter.keepShowing([banner]) }
        if !warnings.isEmpty { warningPainter.keepShowing(warnings) }
        if let message { messagePainter.keepShowing([message]) }
        let newCaptions = covers.takeNewCaptions()
        guard !covers.isEmpty else { return captionPainter.stop() }
        captionPainter.keepShowing(covers.allCaptions.map(Overlay.init), changes: newCaptions.map(Overlay.init))
    }
}

extension Overlay {
    fileprivate init(_ caption: Covers.Caption) {
        self = .caption(cover: caption.cover, window: caption.window, text: caption.text)
    }
}
