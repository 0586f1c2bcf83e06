/// The colours of covers and overlays, as 0xRRGGBB.
package enum Palette {
    package static let calm: UInt = 0x2b_3340
    package static let alarm: UInt = 0x8c_2323
    package static let black: UInt = 0
    package static let ink: UInt = 0xe6_eaf0
    package static let quietInk: UInt = 0xb4_becd
    package static let quietInkOnAlarm: UInt = 0xf0_d2d2
    package static let edge: UInt = 0x5a_6678
    package static let symbol: UInt = 0x8f_b4e3
    package static let caution: UInt = 0xf0_c05a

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
