/// Random choices that are the same in every run.
package struct Seeded: RandomNumberGenerator {
    private var state: UInt64

    package init(_ seed: Int) {
        state = UInt64(seed)
    }

    /// SplitMix64.
    package mutating func next() -> UInt64 {
        state &+= 0x9e37_79b9_7f4a_7c15
        var mixed = (state ^ state >> 30) &* 0xbf58_476d_1ce4_e5b9
        mixed = (mixed ^ mixed >> 27) &* 0x94d0_49bb_1331_11eb
        return mixed ^ mixed >> 31
    }

    package mutating func number(_ range: ClosedRange<Int>) -> Int {
        range.lowerBound + Int(next() % UInt64(range.count))
    }

    package mutating func pick<Element>(_ choices: [Element]) -> Element {
        choices[number(0...choices.count - 1)]
    }

    package mutating func oneIn(_ count: Int) -> Bool {
        number(1...count) == 1
    }

    /// Returns the text with a few bytes changed, dropped, doubled or inserted.
    package mutating func mangle(_ text: String) -> [UInt8] {
        var bytes = Array(text.utf8)
        for _ in 0..<number(1...4) {
            let place = number(0...bytes.count)
            switch number(0...3) {
            case 0: bytes.insert(UInt8(number(0...255)), at: place)
            case 1: bytes.insert(pick(Array("\"'\\#=[]:.-9\t\n ".utf8)), at: place)
            case 2: bytes.removeSubrange(place..<min(place + number(1...5), bytes.count))
            default: bytes.insert(contentsOf: bytes[place...].prefix(12), at: place)
            }
        }
        return bytes
    }
}
