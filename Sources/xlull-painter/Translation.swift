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

    fileprivate static func of(_ sentence: String) -> String {
        sentence.withCString { String(cString: dgettext(domain, $0)) }
    }
}

/// `value` takes the place of `{}`.
func translated(_ sentence: String, _ value: String = "") -> String {
    let text = Translation.of(sentence)
    guard let (before, rest) = text.splitOnce(at: "{"), let (_, after) = rest.splitOnce(at: "}") else { return text }
    return before + value + after
}
