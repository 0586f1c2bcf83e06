extension String {
    /// What follows a leading `~/`, `$HOME/` or `${HOME}/`, if there is one.
    var pathInHome: String? {
        removingScalarPrefix("~/") ?? removingScalarPrefix("$HOME/") ?? removingScalarPrefix("${HOME}/")
    }

    func expandingHome(_ home: String?) -> String {
        guard let home, let pathInHome else { return self }
        return home + "/" + pathInHome
    }
}
