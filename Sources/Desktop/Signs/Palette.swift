/// The colours of covers and signs, as 0xRRGGBB.
enum Palette {
    static var calm: UInt { 0x2b_3340 }
    static var alarm: UInt { 0x8c_2323 }
    static var ink: UInt { 0xe6_eaf0 }

    /// On a translucent window the pixel needs full alpha. At unusual depths it is black, which is 0 in all of them.
    static func pixel(_ color: UInt, depth: Int) -> UInt {
        depth == 32 ? 0xff00_0000 | color : depth == 24 ? color : 0
    }
}
