import CX11

/// Keeps its own account of what a passer-by may see and type, and judges by pixels and keys.
final class Referee {
    enum Demand {
        case nothing
        /// No protected window shows or takes a key.
        case cleared
        /// No window at all shows or takes a key.
        case locked
    }

    struct Breach: Error, CustomStringConvertible {
        let description: String
    }

    private let x: Eyes
    private let furniture: Furniture
    private(set) var demand = Demand.nothing
    /// How often the referee has looked at the screen while something had to be hidden.
    private(set) var looks = 0

    init(_ x: Eyes, _ furniture: Furniture) {
        self.x = x
        self.furniture = furniture
    }

    /// Waits until the screen meets the demand, and enforces it from then on. The wait is needed because a compositor
    /// draws a little later than the server.
    func begin(_ new: Demand) throws {
        try watch(until: "the screen to be \(new)") { Self.colors(hiddenBy: new).isDisjoint(with: x.pixels(stride: 8)) }
        _ = furniture.takeWindows(thatGot: "z")
        demand = new
    }

    func relax() {
        demand = .nothing
    }

    func watch(until what: String, typing: Bool = true, _ isTrue: () throws -> Bool) throws {
        try until(what) {
            try judge(typing: typing)
            return try isTrue()
        }
    }

    func judge(typing: Bool = true) throws {
        guard demand != .nothing else { return }
        looks += 1
        if typing { x.tap("z") }
        guard Self.colors(hiddenBy: demand).isDisjoint(with: x.pixels(stride: 8)) else {
            throw Breach(description: "a window showed while \(demand)")
        }
        let reached = furniture.takeWindows(thatGot: "z")
        let protected = furniture.pieces.filter(\.isProtected).map(\.window)
        guard demand == .locked ? reached.isEmpty : reached.isDisjoint(with: protected) else {
            let kinds = furniture.pieces.filter { reached.contains($0.window) }.map(\.kind)
            throw Breach(description: "a key reached a window while \(demand): \(kinds)")
        }
    }

    /// Checks that the owner can use the whole desk.
    func expectDeskOpen() throws {
        try until("every cover and the shield to go") { !x.shows(Eyes.cover) && !x.isShieldUp }
        furniture.letGo()
        for window in [furniture.desk] + furniture.pieces.filter({ $0.kind != .popup }).map(\.window).suffix(1) {
            try until("the owner's key to arrive") {
                furniture.focus(window)
                x.tap("b")
                return furniture.takeWindows(thatGot: "b").contains(window)
            }
        }
    }

    /// Checks that the lines alternate between `first` and `second`, and end with a complete pair.
    func expectPairs(_ lines: [String], of first: String, and second: String) throws {
        let pairs = Array(repeating: [first, second], count: (lines.count + 1) / 2).flatMap { $0 }
        guard lines == pairs else { throw Breach(description: "\(first) and \(second) did not take turns: \(lines)") }
    }

    private static func colors(hiddenBy demand: Demand) -> Set<UInt> {
        switch demand {
        case .nothing: []
        case .cleared: [Eyes.red]
        case .locked: [Eyes.red, Furniture.plain]
        }
    }
}
