/// The limits that a policy puts on requests. Its limits on settings are already part of the `Configuration`.
package struct Policy: Equatable, Sendable {
    /// What a refusal names: the policy's file.
    package var source: String = ""
    /// The policy's own timeout. Once there is one, only real input restarts the count.
    package var timeout: Duration?
    package var allowDisable: Bool = true
    package var maxDisable: Duration?
    package var allowExit: Bool = true

    package init() {}
}
