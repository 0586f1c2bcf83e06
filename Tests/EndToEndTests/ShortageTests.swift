import Foundation
import Testing

import class Linux.Descriptor

/// The daemon on a machine that refuses it the resources that it asks for.
@Suite(.ownThreads) struct ShortageTests {
    /// Waits until the daemon is asleep, which a process in a busy loop never is.
    private func awaitSleep(of daemon: Daemon) throws {
        var naps = 0
        try until("the daemon to stay asleep") {
            naps = contents(of: "/proc/\(daemon.process.pid)/status").contains("State:\tS") ? naps + 1 : 0
            return naps == 50
        }
    }

    @Test func silentClientsDoNotUseUpTheLastDescriptors() throws {
        let stage = try Stage()
        let daemon = try stage.daemon(launcher: ["prlimit", "--nofile=20", "xlull"])
        let silent = try (0..<40).map { _ in try Descriptor.connected(to: "@xlull/\(stage.display)") }
        try awaitSleep(of: daemon)
        #expect(try stage.xlull("--lock").status == 0)
        #expect(try daemon.status.confirmed == true)
        withExtendedLifetime(silent) {}
    }

    @Test func withNoDescriptorAtAllItSleepsAndServesAgainLater() throws {
        let stage = try Stage()
        let daemon = try stage.daemon()
        try stage.run("prlimit", "--nofile=3:", "--pid", "\(daemon.process.pid)")
        let waiting = try Descriptor.connected(to: "@xlull/\(stage.display)")
        try waiting.send(Array("lock\ttext\n".utf8))
        try awaitSleep(of: daemon)
        try stage.run("prlimit", "--nofile=1024:", "--pid", "\(daemon.process.pid)")
        #expect(try daemon.next("locking").reason == "request")
        withExtendedLifetime(waiting) {}
    }

    @Test func aDirectoryServiceThatHangsHoldsNothingUp() throws {
        let stage = try Stage()
        let daemon = try stage.daemon(launcher: stage.preloading("directory") + ["xlull"])
        try stage.run("xlull", "--disable")
        let disabled = try daemon.next("disabled")
        #expect(disabled.by?.user == "\(geteuid())")
        #expect(disabled.user == "\(geteuid())")
        #expect(try stage.xlull("--lock").status == 0)
    }
}
