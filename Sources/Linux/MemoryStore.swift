import CLinux
import Glibc

/// A few texts in numbered slots of a file in memory, which lasts for as long as any process has it open.
///
/// Each slot has two halves, and a 32-bit header word that gives the current half and the text's length. A new text is
/// written to the spare half, and then the word is updated. A writer that is killed therefore leaves either the old
/// text or the new one intact.
package struct MemoryStore: Sendable {
    /// A number that a new child writes to the memory store to show that it has started. The child writes it, because
    /// the parent may die just after the fork.
    package struct Receipt {
        let form: xlull_receipt
    }

    /// The position and size of the ring that holds the latest receipts. It lies after the slots' header words.
    private static let receipts = (offset: 1024, count: 256)
    /// The size of half a slot. The file is sparse, so only what is written takes memory. The file begins with one more
    /// block of this size, which holds the header words.
    private static let halfSize = 16 << 20

    package let file: Descriptor

    package init() throws(SystemError) {
        file = try Descriptor { xlull_memory_file() }
    }

    package init(_ file: Descriptor) {
        self.file = file
    }

    package func text(in slot: Int) -> String {
        let (half, length) = place(of: slot)
        var bytes = [UInt8](repeating: 0, count: length)
        pread(file.number, &bytes, length, offset(of: slot, half: half))
        return String(decoding: bytes, as: UTF8.self)
    }

    /// Stores a text in a slot. If the text does not fit, the slot keeps its old text.
    package func put(_ text: String, in slot: Int) {
        let (half, length) = (1 - place(of: slot).half, text.utf8.count)
        guard length < Self.halfSize, pwrite(file.number, text, length, offset(of: slot, half: half)) == length else {
            return
        }
        var word = UInt32(length << 1 | half)
        pwrite(file.number, &word, 4, slot * 4)
    }

    package func receipt(for number: Int) -> Receipt {
        let offset = Self.receipts.offset + number % Self.receipts.count * 4
        return Receipt(form: xlull_receipt(file: file.number, offset: offset, number: UInt32(clamping: number)))
    }

    package var receivedNumbers: Set<Int> {
        var numbers = [UInt32](repeating: 0, count: Self.receipts.count)
        pread(file.number, &numbers, numbers.count * 4, Self.receipts.offset)
        return Set(numbers.filter { $0 != 0 }.map(Int.init))
    }

    package func clear() {
        ftruncate(file.number, 0)
    }

    private func place(of slot: Int) -> (half: Int, length: Int) {
        var word: UInt32 = 0
        pread(file.number, &word, 4, slot * 4)
        return (Int(word & 1), Int(word >> 1) % Self.halfSize)
    }

    private func offset(of slot: Int, half: Int) -> Int {
        (1 + 2 * slot + half) * Self.halfSize
    }
}
