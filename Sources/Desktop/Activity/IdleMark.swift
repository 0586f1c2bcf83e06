import CX11
import IdleCore

/// An alarm of the SYNC extension, which makes the server remember that its idle counter has reached a given time. The
/// alarm sends no event, so it never wakes the process.
final class IdleMark {
    private let connection: XConnection
    private let alarm: XSyncAlarm

    /// Returns nil if the server lacks SYNC or its IDLETIME counter.
    init?(at time: Duration, on connection: XConnection) {
        var (major, minor, count): (Int32, Int32, Int32) = (0, 0, 0)
        guard connection.has(extension: "SYNC"), XSyncInitialize(connection.display, &major, &minor) != 0,
            let list = XSyncListSystemCounters(connection.display, &count)
        else { return nil }
        defer { XSyncFreeSystemCounterList(list) }
        let counters = UnsafeBufferPointer(start: list, count: Int(count))
        guard let idle = counters.first(where: { strcmp($0.name, "IDLETIME") == 0 }) else { return nil }
        // With no delta, an alarm stays inactive once it has gone off.
        var attributes = XSyncAlarmAttributes()
        attributes.trigger.counter = idle.counter
        attributes.trigger.test_type = XSyncPositiveComparison
        attributes.trigger.wait_value.lo = UInt32(clamping: time.wholeMilliseconds)
        let fields = XSyncCACounter | XSyncCATestType | XSyncCAValue | XSyncCADelta | XSyncCAEvents
        self.connection = connection
        alarm = XSyncCreateAlarm(connection.display, UInt(fields), &attributes)
    }

    deinit {
        if !connection.isLost { XSyncDestroyAlarm(connection.display, alarm) }
    }

    /// Forgets that the time has been reached.
    func reset() {
        var attributes = XSyncAlarmAttributes()
        XSyncChangeAlarm(connection.display, alarm, UInt(XSyncCAEvents), &attributes)
    }

    /// Returns true if the idle counter has not reached the time since the last reset. Otherwise resets the alarm and
    /// returns false.
    func takeIsUnreached() -> Bool {
        var attributes = XSyncAlarmAttributes()
        guard XSyncQueryAlarm(connection.display, alarm, &attributes) != 0 else { return false }
        if attributes.state == XSyncAlarmActive { return true }
        reset()
        return false
    }
}
