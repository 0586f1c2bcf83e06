import CX11
import IdleCore
import Linux

/// Tells why the server's own screensaver has come on, and when a program resets it.
///
/// The server's notice is the same for `xset s activate` and for a monitor that is turned off, and a moving mouse has
/// turned that on again before one can ask. So where there is DPMS, RECORD tells of the ForceScreenSaver request itself.
final class SaverWatch {
    private let connection: XConnection
    private let noticeType: Int32
    private let hasDPMS: Bool
    private let recorder: Recorder?
    private var recorderWatch: EventLoop.Watch?

    init(_ connection: XConnection, noticeType: Int32, on loop: EventLoop) {
        self.connection = connection
        self.noticeType = noticeType
        hasDPMS = connection.has(extension: "DPMS")
        recorder = hasDPMS ? Recorder(connection) : nil
        recorderWatch = recorder.map { loop.watch($0.descriptor) }
        var range = xcb_record_range_t()
        range.core_requests = xcb_record_range_8_t(first: UInt8(X_ForceScreenSaver), last: UInt8(X_ForceScreenSaver))
        recorder?.start([range])
        XScreenSaverSelectInput(connection.display, connection.root, UInt(ScreenSaverNotifyMask))
    }

    /// Nil unless the event is the server's own word that its screensaver has come on, or was reset.
    func meaning(of event: XEvent) -> Event? {
        guard event.type == noticeType else { return nil }
        let notice = withUnsafeBytes(of: event) { $0.load(as: XScreenSaverNotifyEvent.self) }
        guard notice.send_event == 0 else { return nil }
        if notice.state == ScreenSaverOff, notice.forced != 0 { return .saverReset }
        guard notice.state == ScreenSaverOn else { return nil }
        guard notice.forced != 0 else { return .saverActivated(.timeout) }
        // The server sends what it has recorded when it next writes to anyone.
        let isAnswering = connection.isAnswering()
        return .saverActivated(recorderWatch != nil || (isAnswering && isMonitorOff) ? .powerSaving : .request)
    }

    /// The requests that have been recorded since the last call. Nil if nothing has been read.
    func takeRequests() -> [SaverCause]? {
        guard let recorder, recorderWatch != nil else { return nil }
        var isRequested = false
        let hasRead = recorder.take { piece in
            guard piece.category == .fromClient else { return }
            // Each request is four bytes, of which the second says whether to activate or to reset.
            let modes = stride(from: 1, to: piece.bytes.count, by: 4).map { Int32(piece.bytes[$0]) }
            if modes.contains(ScreenSaverActive) { isRequested = true }
        }
        if recorder.isLost { recorderWatch = nil }
        guard hasRead else { return nil }
        return isRequested ? [.request] : []
    }

    /// The server then shows a window of one pixel, beside the screen, as its screensaver.
    func setKeepsFromBlanking(_ isOn: Bool) {
        guard isOn else { return XScreenSaverUnsetAttributes(connection.display, connection.root) }
        var attributes = XSetWindowAttributes()
        let visual = XDefaultVisual(connection.display, Int32(connection.defaultScreen))
        XScreenSaverSetAttributes(
            connection.display, connection.root, -1, -1, 1, 1, 0, Int32(CopyFromParent), UInt32(InputOutput), visual, 0,
            &attributes)
    }

    /// Returns whether the screen was blank.
    func wakeScreen() -> Bool {
        var info = XScreenSaverInfo()
        guard connection.isAnswering(), XScreenSaverQueryInfo(connection.display, connection.root, &info) != 0 else {
            return false
        }
        let wasOff = isMonitorOff
        guard wasOff || info.state == ScreenSaverOn else { return false }
        if wasOff { DPMSForceLevel(connection.display, CARD16(DPMSModeOn)) }
        XResetScreenSaver(connection.display)
        return connection.isAnswering()
    }

    private var isMonitorOff: Bool {
        guard hasDPMS else { return false }
        var level: CARD16 = 0
        var isEnabled: BOOL = 0
        DPMSInfo(connection.display, &level, &isEnabled)
        return isEnabled != 0 && Int32(level) != DPMSModeOn
    }
}
