/// The kinds of descriptor that a daemon gives its keeper to hold. A message consists of the descriptor, this byte, and
/// any further bytes.
package enum KeeperMessage: UInt8 {
    /// The X connection. The further bytes are to be sent on it if the daemon dies.
    case connection
    /// logind's delay inhibitor, which keeps the machine from sleeping while the descriptor is open.
    case sleepDelay
}
