import Glibc
import Linux
import Report

/// A file that is named on the command line. `-` is stdin, and a name that ends in `.gz` is unpacked by gzip.
struct LogFile: LogSource {
    private struct Stream: LogStream {
        private static let chunkSize = 1 << 16

        let path: String
        let file: Descriptor
        let unpacker: Unpacker?

        func read() throws(ReadError) -> [UInt8] {
            _ = awaitReady(file.number, within: nil)
            let bytes: [UInt8]
            do { bytes = try file.read(upTo: Self.chunkSize) } catch { throw ReadError("\(path): \(error.text)") }
            if bytes.isEmpty, unpacker?.hasSucceeded() == false { throw ReadError("\(path): gzip cannot unpack it") }
            return bytes
        }
    }

    private final class Unpacker {
        private var pid: Int?

        init(_ path: String, into pipe: Descriptor) throws(SystemError) {
            // gzip needs a blocking descriptor. The shell gets one by opening the pipe again through /dev/fd.
            let words = ["sh", "-c", "exec gzip -dc <\"$0\" >/dev/fd/\(Children.handedDescriptor)", path]
            pid = try Children.start("/bin/sh", arguments: words, environment: Process.environment, handing: pipe)
        }

        deinit {
            if let pid { Children.end(group: pid, by: .kill) }
            _ = hasSucceeded()
        }

        func hasSucceeded() -> Bool {
            var status: Int32 = 0
            if let pid = pid.take() { waitpid(pid_t(pid), &status, 0) }
            return status == 0
        }
    }

    let path: String

    var canBeReopened: Bool {
        var facts = stat()
        return path != "-" && stat(path, &facts) == 0 && facts.st_mode & S_IFMT == S_IFREG
    }

    func open() throws(ReadError) -> any LogStream {
        do {
            let file = path == "-" ? try Descriptor(copying: STDIN_FILENO) : try Descriptor(reading: path)
            guard path.hasSuffix(".gz") else { return Stream(path: path, file: file, unpacker: nil) }
            let pipe = try Descriptor.pipe()
            return Stream(path: path, file: pipe.reading, unpacker: try Unpacker(path, into: pipe.writing))
        } catch {
            throw ReadError("\(path): \(error.text)")
        }
    }
}
