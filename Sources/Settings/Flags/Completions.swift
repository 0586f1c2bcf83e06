import IdleCore

/// Completion scripts, made from the table of flags.
enum Completions {
    static func script(for shell: String) throws(UsageError) -> String {
        switch shell {
        case "bash": return bash
        case "zsh":
            return (["#compdef xlull", "_arguments -S \\"] + Flag.all.map(zsh) + ["  '*::locker:_normal'"]).joined(
                separator: "\n")
        case "fish": return (["complete -c xlull -f"] + Flag.all.map(fish)).joined(separator: "\n")
        default: throw UsageError(unknown: "shell", shell, among: ["bash", "zsh", "fish"])
        }
    }

    /// The words that a flag's value can be, where there are only a few.
    private static func choices(of flag: Flag) -> String? {
        flag.value.splitOnce(at: "|") == nil ? nil : flag.value.replacing("|", by: " ")
    }

    private static var bash: String {
        let cases = Flag.all.filter { $0.wordCount > 0 }.map { flag in
            let kind =
                choices(of: flag).map { "-W '\($0)'" }
                ?? (flag.value == "FILE" ? "-f" : flag.value == "CMD" ? "-c" : "-W ''")
            return "    --\(flag.name)) set -- \(kind) ;;"
        }
        let names = Flag.all.map { "--" + $0.name }.joined(separator: " ")
        let head = ["_xlull() {", "  local word=$2", "  case $3 in"]
        let tail = [
            "    --) set -- -c ;;", "    *) set -- -W '\(names)' ;;", "  esac",
            "  mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$word\")", "}", "complete -o filenames -F _xlull xlull",
        ]
        return (head + cases + tail).joined(separator: "\n")
    }

    private static func zsh(_ flag: Flag) -> String {
        let action = choices(of: flag).map { "(\($0))" }
        let values = (flag.wordCount == 0 ? [] : flag.value.parts(by: " ")).map {
            ":\($0):" + (action ?? ($0 == "FILE" ? "_files" : $0 == "CMD" ? "_command_names -e" : " "))
        }
        let summary = flag.summary.replacing(":", by: "\\:")
        return "  " + ("*--\(flag.name)[\(summary)]" + values.joined(separator: "")).shellQuoted + " \\"
    }

    private static func fish(_ flag: Flag) -> String {
        let other =
            flag.wordCount == 0
            ? "" : flag.value == "FILE" ? " -rF" : flag.value == "CMD" ? " -xa '(__fish_complete_command)'" : " -x"
        return "complete -c xlull -l \(flag.name) -d \(flag.summary.shellQuoted)"
            + (choices(of: flag).map { " -xa '\($0)'" } ?? other)
    }
}
