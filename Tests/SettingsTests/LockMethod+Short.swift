import IdleCore

extension LockMethod {
    static func shell(_ line: String) -> LockMethod { .command(.shell(line)) }
    static func system(_ line: String) -> LockMethod { .command(.system(line)) }
    static func program(_ words: [String]) -> LockMethod { .command(.program(words)) }
}
