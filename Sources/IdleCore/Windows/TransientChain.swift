/// The windows that a dialog belongs to, by its `WM_TRANSIENT_FOR` hints.
package enum TransientChain {
    /// The most parents that are followed, which is more than any real stack of dialogs has. A limit is needed because
    /// the hints can form a loop.
    static let longest = 8

    /// The window itself, its parent, and so on upwards.
    package static func from(_ window: WindowID, parent: (WindowID) -> WindowID?) -> [WindowID] {
        var chain = [window]
        while chain.count <= longest, let next = chain.last.flatMap(parent) { chain.append(next) }
        return chain
    }
}
