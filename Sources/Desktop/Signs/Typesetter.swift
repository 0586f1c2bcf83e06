import CX11
import IdleCore
import Linux

/// Anti-aliased text through Xft, at a size that follows `Xft.dpi`.
struct Typesetter {
    private typealias Font = UnsafeMutablePointer<shim_font>
    private typealias Text = UnsafePointer<UInt8>

    private let display: OpaquePointer
    private let font: Font
    private let measure: @convention(c) (OpaquePointer, Font, Text, Int32, UnsafeMutablePointer<shim_extents>) -> Void
    private let begin:
        @convention(c) (OpaquePointer, Drawable, UnsafeMutablePointer<Visual>?, Colormap) -> OpaquePointer?
    private let write:
        @convention(c) (OpaquePointer, UnsafePointer<shim_color>, Font, Int32, Int32, Text, Int32) -> Void
    private let end: @convention(c) (OpaquePointer) -> Void

    init(_ display: OpaquePointer) throws(Library.Missing) {
        let xft = try Library("libXft.so.2")
        let open: @convention(c) (OpaquePointer, Int32, UnsafePointer<CChar>) -> Font? = try xft.function(
            "XftFontOpenName")
        guard let font = open(display, XDefaultScreen(display), "sans-serif-11") else {
            throw Library.Missing(name: "a font")
        }
        self.display = display
        self.font = font
        measure = try xft.function("XftTextExtentsUtf8")
        begin = try xft.function("XftDrawCreate")
        write = try xft.function("XftDrawStringUtf8")
        end = try xft.function("XftDrawDestroy")
    }

    /// Margins are measured in it too, so that they grow with the text.
    var lineHeight: Int32 { font.pointee.height * 5 / 4 }

    func width(of text: String) -> Int32 {
        var extents = shim_extents()
        measure(display, font, Array(text.utf8), Int32(text.utf8.count), &extents)
        return Int32(extents.advance)
    }

    /// One line if it fits, or else broken between words.
    func lines(of text: String, within limit: Int32) -> [String] {
        var lines: [String] = []
        for word in text.parts(by: " ") {
            if let last = lines.last, width(of: last + " " + word) <= limit {
                lines[lines.count - 1] = last + " " + word
            } else {
                lines.append(word)
            }
        }
        return lines
    }

    /// Wipes a window, and draws the lines in the middle of an area at its top left.
    func draw(_ lines: [String], on window: Window, width: Int32, height: Int32) {
        var attributes = XWindowAttributes()
        guard XGetWindowAttributes(display, window, &attributes) != 0,
            let canvas = begin(display, window, attributes.visual, attributes.colormap)
        else { return }
        defer { end(canvas) }
        func channel(_ shift: UInt) -> UInt16 { UInt16(Palette.ink >> shift & 0xff) * 0x101 }
        var ink = shim_color(pixel: Palette.ink, red: channel(16), green: channel(8), blue: channel(0), alpha: 0xffff)
        XClearWindow(display, window)
        let top = (height - lineHeight * Int32(lines.count) + lineHeight - font.pointee.height) / 2
        for (index, line) in lines.enumerated() {
            let (x, y) = ((width - self.width(of: line)) / 2, top + lineHeight * Int32(index) + font.pointee.ascent)
            write(canvas, &ink, font, x, y, Array(line.utf8), Int32(line.utf8.count))
        }
    }
}
