/// The colours of covers and overlays, as 0xRRGGBB.
package enum Palette {
    package static let calm: UInt = 0x2b_3340
    package static let alarm: UInt = 0x8c_2323
    package static let ink: UInt = 0xe6_eaf0

    package static func pixel(_ color: UInt, depth: Int) -> UInt {
        switch depth {
        // On a translucent window the pixel needs full alpha.
        case 32: 0xff00_0000 | color
        case 24: color
        // Black is 0 at every depth.
        default: 0
        }
    }
}
