import CPango
import Glibc
import IdleCore
import Linux

/// The user's language, through gettext. The catalogs are made from the files in `po`.
enum Translation {
    private static let domain = "xlull"

    static func start() {
        setlocale(LC_ALL, "")
        // Beside the painter in a build folder or a tarball, and otherwise where it is installed.
        let folder = Process.programFolder ?? ""
        bindtextdomain(domain, Files.exists(folder + "/locale") ? folder + "/locale" : folder + "/../../share/locale")
        bind_textdomain_codeset(domain, "UTF-8")
    }

    /// A catalog has its header as the translation of the empty sentence.
    static var isEnglish: Bool { translated("").isEmpty }

    fileprivate static func of(_ sentence: String) -> String {
        sentence.withCString { String(cString: dgettext(domain, $0)) }
    }
}

func translated(_ sentence: String) -> String {
    Translation.of(sentence)
}

extension String {
    /// The sentence with this value in the place of `{}`.
    func with(_ value: String) -> String {
        guard let (before, rest) = splitOnce(at: "{"), let (_, after) = rest.splitOnce(at: "}") else { return self }
        return before + value + after
    }
}
