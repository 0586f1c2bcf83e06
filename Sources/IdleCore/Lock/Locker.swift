/// The X client that a lock belongs to.
struct Locker: Equatable {
    let client: XClient
    /// Its process's name and its windows' classes, in lower case.
    let names: [String]

    var isResident: Bool { names.contains(where: KnownLockers.isResident) }
    var givesFocusBack: Bool { names.contains(where: KnownLockers.givingFocusBack.contains) }
    var isXScreenSaver: Bool { names.contains { $0.hasPrefix("xscreensaver") } }

    /// A resident locker's windows may belong to a helper, with a connection of its own.
    func owns(_ window: TopLevelWindow) -> Bool {
        guard window.isViewable, let details = window.overrideRedirect else { return false }
        if details.client.isSameConnection(as: client) { return true }
        let windowNames = [details.client.processName, details.className].compactMap { $0 }
        return isResident && windowNames.contains(where: KnownLockers.isResident)
    }
}
