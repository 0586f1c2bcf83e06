import IdleCore

/// Completion scripts, made from the table of flags.
enum Completions {
    private enum Shell: String, CaseIterable {
        case bash, zsh, fish
    }

    static var shells: [String] { Shell.allCases.map { $0.rawValue } }

    static func script(for shell: String) throws(UsageError) -> String {
        switch Shell(rawValue: shell) {
        case .bash: return bash
        case .zsh: return zsh
        case .fish: return fish
        case nil: throw UsageError(unknown: "shell", shell, among: shells)
        }
    }

    private static var bash: String {
        let cases = Flag.all.compactMap { flag in
            flag.operands.first.map { "    --\(flag.name)) set -- \(bashOptions(for: $0)) ;;" }
        }
        return """
            _xlull() {
              local word=$2
              case $3 in
            \(cases.joined(separator: "\n"))
                --) set -- -c ;;
                --report) set -- -f ;;
                *) set -- -W '\(Flag.all.map { "--" + $0.name }.joined(separator: " "))' ;;
              esac
              mapfile -t COMPREPLY < <(compgen "$@" -- "$word")
            }
            complete -o filenames -F _xlull xlull
            """
    }

    private static func bashOptions(for operand: Operand) -> String {
        switch operand {
        case .choice(let names): "-W '\(names.joined(separator: " "))'"
        case .file: "-f"
        case .command: "-c"
        case .duration, .other: "-W ''"
        }
    }

    private static var zsh: String {
        let specifications = Flag.all.map { flag in
            let summary = flag.summary.map { $0 == ":" ? "\\:" : String($0) }.joined()
            let operands = flag.operands.map { ":\($0.placeholder):\(zshAction(for: $0))" }.joined()
            return "  " + "*--\(flag.name)[\(summary)]\(operands)".shellQuoted + " \\"
        }
        return """
            #compdef xlull
            _arguments -S \\
            \(specifications.joined(separator: "\n"))
              '*::locker:_normal'
            """
    }

    private static func zshAction(for operand: Operand) -> String {
        switch operand {
        case .choice(let names): "(\(names.joined(separator: " ")))"
        case .file: "_files"
        case .command: "_command_names -e"
        case .duration, .other: " "
        }
    }

    private static var fish: String {
        let lines = Flag.all.map { flag in
            "complete -c xlull -l \(flag.name) -d \(flag.summary.shellQuoted)\(fishOptions(for: flag.operands.first))"
        }
        return (["complete -c xlull -f"] + lines).joined(separator: "\n")
    }

    private static func fishOptions(for operand: Operand?) -> String {
        switch operand {
        case .choice(let names): " -xa '\(names.joined(separator: " "))'"
        case .file: " -rF"
        case .command: " -xa '(__fish_complete_command)'"
        case .duration, .other: " -x"
        case nil: ""
        }
    }
}
