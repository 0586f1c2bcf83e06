import CLinux
import Glibc

/// A child's standard output. It is a file in memory, so the child never waits for a reader.
package struct CapturedOutput {
    private static let limit = 1 << 20

    let file: Descriptor

    package init() throws(SystemError) {
        file = try Descriptor { xlull_memory_file() }
    }

    /// The first megabyte of the output.
    package var text: String {
        let size = lseek(file.number, 0, SEEK_END)
        lseek(file.number, 0, SEEK_SET)
        return String(decoding: (try? file.read(upTo: min(max(size, 0), Self.limit))) ?? [], as: UTF8.self)
    }
}
