import Glibc
import Linux

/// The few functions of sd-bus that xlull calls. elogind has the same ones.
final class SDBus {
    typealias Text = UnsafePointer<CChar>
    typealias Out = UnsafeMutablePointer<OpaquePointer?>
    typealias Getter = @convention(c) (OpaquePointer) -> Text?
    typealias Simple = @convention(c) (OpaquePointer) -> Int32
    typealias Release = @convention(c) (OpaquePointer) -> OpaquePointer?

    let openSystem: @convention(c) (Out) -> Int32
    let openUser: @convention(c) (Out) -> Int32
    let new: @convention(c) (Out) -> Int32
    let setAddress: @convention(c) (OpaquePointer, Text) -> Int32
    let setBusClient: @convention(c) (OpaquePointer, Int32) -> Int32
    let setWatchBind: @convention(c) (OpaquePointer, Int32) -> Int32
    let start: Simple
    let close: Release
    let descriptor: Simple
    let events: Simple
    let process: @convention(c) (OpaquePointer, Out) -> Int32
    let send: @convention(c) (OpaquePointer, OpaquePointer, UnsafeMutablePointer<UInt64>?) -> Int32

    let newCall: @convention(c) (OpaquePointer, Out, Text, Text, Text, Text) -> Int32
    let newSignal: @convention(c) (OpaquePointer, Out, Text, Text, Text) -> Int32
    let newReturn: @convention(c) (OpaquePointer, Out) -> Int32
    let newError: @convention(c) (OpaquePointer, Out, UnsafeRawPointer) -> Int32
    let append: @convention(c) (OpaquePointer, CChar, UnsafeRawPointer) -> Int32
    let open: @convention(c) (OpaquePointer, CChar, Text) -> Int32
    let finish: Simple
    let release: Release

    let type: @convention(c) (OpaquePointer, UnsafeMutablePointer<UInt8>) -> Int32
    let cookie: @convention(c) (OpaquePointer, UnsafeMutablePointer<UInt64>) -> Int32
    let replyCookie: @convention(c) (OpaquePointer, UnsafeMutablePointer<UInt64>) -> Int32
    let error: @convention(c) (OpaquePointer) -> UnsafePointer<Text?>?
    let sender: Getter
    let destination: Getter
    let path: Getter
    let interface: Getter
    let member: Getter
    let read: @convention(c) (OpaquePointer, CChar, UnsafeMutableRawPointer) -> Int32
    let enter: @convention(c) (OpaquePointer, CChar, Text) -> Int32
    let leave: Simple

    init() throws(Library.Missing) {
        let library = try Library("libsystemd.so.0", "libelogind.so.0")
        openSystem = try library.function("sd_bus_open_system")
        openUser = try library.function("sd_bus_open_user")
        new = try library.function("sd_bus_new")
        setAddress = try library.function("sd_bus_set_address")
        setBusClient = try library.function("sd_bus_set_bus_client")
        setWatchBind = try library.function("sd_bus_set_watch_bind")
        start = try library.function("sd_bus_start")
        close = try library.function("sd_bus_close_unref")
        descriptor = try library.function("sd_bus_get_fd")
        events = try library.function("sd_bus_get_events")
        process = try library.function("sd_bus_process")
        send = try library.function("sd_bus_send")
        newCall = try library.function("sd_bus_message_new_method_call")
        newSignal = try library.function("sd_bus_message_new_signal")
        newReturn = try library.function("sd_bus_message_new_method_return")
        newError = try library.function("sd_bus_message_new_method_error")
        append = try library.function("sd_bus_message_append_basic")
        open = try library.function("sd_bus_message_open_container")
        finish = try library.function("sd_bus_message_close_container")
        release = try library.function("sd_bus_message_unref")
        type = try library.function("sd_bus_message_get_type")
        cookie = try library.function("sd_bus_message_get_cookie")
        replyCookie = try library.function("sd_bus_message_get_reply_cookie")
        error = try library.function("sd_bus_message_get_error")
        sender = try library.function("sd_bus_message_get_sender")
        destination = try library.function("sd_bus_message_get_destination")
        path = try library.function("sd_bus_message_get_path")
        interface = try library.function("sd_bus_message_get_interface")
        member = try library.function("sd_bus_message_get_member")
        read = try library.function("sd_bus_message_read_basic")
        enter = try library.function("sd_bus_message_enter_container")
        leave = try library.function("sd_bus_message_exit_container")
    }

    func wantsToWrite(_ bus: OpaquePointer) -> Bool {
        events(bus) & POLLOUT != 0
    }
}
