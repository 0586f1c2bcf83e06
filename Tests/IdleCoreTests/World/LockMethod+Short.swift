@testable import IdleCore

extension LockMethod {
    static func shell(_ line: String) -> LockMethod { .command(.shell(line)) }
}
