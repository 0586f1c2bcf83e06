/// The padlock symbol. It is computed from its geometry at any size, so it needs no font.
struct Padlock: Hashable {
    /// The symbol's width and height, in pixels.
    let size: Int
    let isShut: Bool

    private static let samplesAcross = 4

    /// The number of bytes in a row of the image, which X pads to a multiple of four.
    var stride: Int { (size + 3) / 4 * 4 }

    /// The alpha mask: how much of each pixel the symbol covers, row by row.
    var coverage: [UInt8] {
        (0..<size * stride).map { index in
            let (row, column) = index.quotientAndRemainder(dividingBy: stride)
            let samples = Self.samplesAcross * Self.samplesAcross
            let hits = (0..<samples).count { sample in
                let (down, across) = sample.quotientAndRemainder(dividingBy: Self.samplesAcross)
                return contains(x: fraction(column, across), y: fraction(row, down))
            }
            return UInt8(hits * 255 / samples)
        }
    }

    private func fraction(_ pixel: Int, _ sample: Int) -> Double {
        (Double(pixel) + (Double(sample) + 0.5) / Double(Self.samplesAcross)) / Double(size)
    }

    /// True if a point of the unit square lies in the symbol. Each part of the symbol is defined by its distance from a
    /// rectangle or a point.
    private func contains(x: Double, y: Double) -> Bool {
        func distance(from across: ClosedRange<Double>, _ down: ClosedRange<Double>) -> Double {
            let dx = max(across.lowerBound - x, x - across.upperBound, 0)
            let dy = max(down.lowerBound - y, y - down.upperBound, 0)
            return (dx * dx + dy * dy).squareRoot()
        }
        if distance(from: 0.22...0.78, 0.53...0.90) < 0.10 {
            let isKeyhole =
                distance(from: 0.5...0.5, 0.66...0.66) < 0.075 || distance(from: 0.5...0.5, 0.66...0.80) < 0.035
            return !isKeyhole
        }
        let isShackle = y < 0.5 && abs(distance(from: 0.5...0.5, 0.28...0.5) - 0.215) < 0.055
        return isShackle && (isShut || x < 0.5 || y < 0.27)
    }
}
