import CX11
import IdleCore
import Linux

/// Tells why the server's own screensaver has come on, and when a program resets it.
///
/// The server sends the same ScreenSaverNotify for `xset s activate` as for a monitor that DPMS turns off. Asking DPMS
/// afterwards is unreliable, because a moving mouse turns the monitor on again first. So if the server has DPMS, this
/// class watches for the ForceScreenSaver request itself, through RECORD.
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

    /// Returns the core's event for a ScreenSaverNotify by which the server itself reports that its screensaver has
    /// come on or was reset. Returns nil for any other event.
    func meaning(of event: XEvent) -> Event? {
        guard event.type == noticeType else { return nil }
        let notice = withUnsafeBytes(of: event) { $0.load(as: XScreenSaverNotifyEvent.self) }
        guard notice.send_event == 0 else { return nil }
        if notice.state == ScreenSaverOff, notice.forced != 0 { return .saverReset }
        guard notice.state == ScreenSaverOn else { return nil }
        guard notice.forced != 0 else { return .saverActivated(.timeout) }
        // The server sends recorded data only when it next writes to some client, and this round trip makes it write.
        let isAnswering = connection.isAnswering()
        return .saverActivated(recorderWatch != nil || (isAnswering && isMonitorOff) ? .powerSaving : .request)
    }

    /// Returns `[.request]` if a client has asked to activate the screensaver since the last call, and otherwise an
    /// empty list. Returns nil if nothing was read from the RECORD connection.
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

    /// Stops the server's screensaver from blanking the screen, or lets it blank again. While `isOn` is true, the
    /// server's screensaver is an off-screen window of one pixel.
    func setKeepsFromBlanking(_ isOn: Bool) {
        guard isOn else { return XScreenSaverUnsetAttributes(connection.display, connection.root) }
        var attributes = XSetWindowAttributes()
        let visual = XDefaultVisual(connection.display, Int32(connection.defaultScreen))
        XScreenSaverSetAttributes(
            connection.display, connection.root, -1, -1, 1, 1, 0, Int32(CopyFromParent), UInt32(InputOutput), visual, 0,
            &attributes)
    }

    /// Ends the server's screensaver and turns the monitor on. Returns true if the screen was blank.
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
