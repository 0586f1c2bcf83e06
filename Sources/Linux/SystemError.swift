import Glibc

/// An `errno`.
package struct SystemError: Error, Equatable, Sendable {
    let code: Int32

    package var text: String { String(cString: strerror(code)) }
    package var isMissing: Bool { code == ENOENT || code == ENOTDIR }
    var wouldBlock: Bool { code == EAGAIN }
}

/// Makes a system call that returns -1 on failure, and throws its `errno`. The call is retried on EINTR.
@discardableResult
func check<Result: SignedInteger>(_ call: () -> Result) throws(SystemError) -> Result {
    while true {
        let result = call()
        if result >= 0 { return result }
        if errno != EINTR { throw SystemError(code: errno) }
    }
}
