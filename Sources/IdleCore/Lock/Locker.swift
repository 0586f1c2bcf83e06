/// The X client that a lock belongs to.
struct Locker: Equatable {
    let client: XClient
    /// Its process's name and its windows' classes, in lower case.
    let names: [String]
    /// Nil for a locker that is not in the catalog.
    let profile: LockerProfile?

    init(client: XClient, names: [String]) {
        self.client = client
        self.names = names
        profile = names.lazy.compactMap(LockerCatalog.profile).first
    }

    var isResident: Bool { profile?.lifetime == .session }

    func has(_ quirk: LockerProfile.Quirk) -> Bool {
        profile?.quirks.contains(quirk) == true
    }

    /// A resident locker's windows may belong to a helper, with a connection of its own.
    func owns(_ window: TopLevelWindow) -> Bool {
        guard window.isViewable, let details = window.overrideRedirect else { return false }
        if details.client.isSameConnection(as: client) { return true }
        let windowNames = [details.client.processName, details.className].compactMap { $0 }
        return isResident && windowNames.contains { LockerCatalog.resident(named: $0) != nil }
    }
}
