import CPango
import Glibc
import IdleCore
import Linux

/// Translates text into the user's language with gettext. The catalogues are built from the files in `po`.
enum Translation {
    private static let domain = "xlull"

    static func start() {
        setlocale(LC_ALL, "")
        // In a build folder or a tarball the catalogues are beside the painter. Otherwise they are in the
        // installation's share/locale.
        let folder = Process.programFolder ?? ""
        bindtextdomain(domain, Files.exists(folder + "/locale") ? folder + "/locale" : folder + "/../../share/locale")
        bind_textdomain_codeset(domain, "UTF-8")
    }

    /// True if no catalogue is in use. gettext translates the empty string to the header of the catalogue, if it has
    /// one.
    static var isEnglish: Bool { translated("").isEmpty }

    fileprivate static func of(_ sentence: String) -> String {
        sentence.withCString { String(cString: dgettext(domain, $0)) }
    }
}

func translated(_ sentence: String) -> String {
    Translation.of(sentence)
}

extension String {
    /// Returns the string with `value` in place of `{}`.
    func with(_ value: String) -> String {
        guard let (before, rest) = splitOnce(at: "{"), let (_, after) = rest.splitOnce(at: "}") else { return self }
        return before + value + after
    }
}
