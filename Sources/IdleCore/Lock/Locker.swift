/// The X client that a lock belongs to.
struct Locker: Equatable {
    let client: XClient
    /// The client's process name and the classes of its windows, in lower case.
    let names: [String]
    /// The locker's entry in `LockerCatalog`, or nil if it has none.
    let profile: LockerProfile?

    init(client: XClient, names: [String]) {
        self.client = client
        self.names = names
        profile = names.lazy.compactMap(LockerCatalog.profile).first
    }

    var isResident: Bool { profile?.lifetime == .session }

    /// The name of the process that holds the lock, if the client only draws for it. xscreensaver's window belongs to a
    /// helper, which outlives a crash and is ended after a password.
    var parentsName: String? {
        has(.tellsWhetherLocked) && client.processName != profile?.name ? profile?.name : nil
    }

    func has(_ quirk: LockerProfile.Quirk) -> Bool {
        profile?.quirks.contains(quirk) == true
    }

    /// True if `window` is a viewable override-redirect window of this locker. A resident locker's windows may belong
    /// to a helper process, which has a connection of its own.
    func owns(_ window: TopLevelWindow) -> Bool {
        guard window.isViewable, let details = window.overrideRedirect else { return false }
        if details.client.isSameConnection(as: client) { return true }
        let windowNames = [details.client.processName, details.className].compactMap { $0 }
        return isResident && windowNames.contains { LockerCatalog.resident(named: $0) != nil }
    }
}
