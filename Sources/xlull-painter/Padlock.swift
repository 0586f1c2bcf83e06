/// The lock symbol, worked out at any size, so that it needs no font.
struct Padlock: Hashable {
    /// Its width and its height, in pixels.
    let size: Int
    let isShut: Bool

    private static let samplesAcross = 4

    /// Bytes in a row, which X pads to four.
    var stride: Int { (size + 3) / 4 * 4 }

    /// How much of each pixel it fills, row by row.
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

    /// In a square of 1 by 1. Each part is all that lies within some distance of a rectangle or a point.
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
