/// What a daemon gives its keeper to hold. A message is a descriptor, this byte, and any further bytes.
package enum KeeperMessage: UInt8 {
    /// The X connection. The further bytes are to be sent on it if the daemon dies.
    case connection
    /// What keeps logind from letting the machine sleep.
    case sleepDelay
}
