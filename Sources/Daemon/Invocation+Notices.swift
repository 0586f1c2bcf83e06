import Desktop
import IdleCore
import Settings

extension Invocation {
    /// Returns warnings for a command line that may have been written for xautolock or xss-lock. With no flag of that
    /// program's to identify it, such a line is read as xlull's own and may behave differently.
    package func notices(on connection: XConnection, _ configuration: Configuration) -> [String] {
        if !hasSettings, connection.resourcesMention("autolock.") {
            return ["xautolock's X resources are read only for a line with one of its flags, such as -noclose"]
        }
        guard isBareLockerLine, let servers = connection.saverTimeout else { return [] }
        var differences: [String] = []
        if servers != configuration.timeout, !configuration.followsServer {
            let text = servers == .zero ? "off" : servers.text
            differences.append("the timeout is \(configuration.timeoutText), not the server's (\(text))")
        }
        if connection.has(extension: "DPMS") { differences.append("turning the monitor off does not lock") }
        return differences.isEmpty
            ? [] : [differences.joined(separator: ", and ") + "; with -l it is as under xss-lock"]
    }
}
