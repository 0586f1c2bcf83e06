import CPango
import CX11
import Desktop

/// Lays out and draws text in any script with Pango, at a size that follows `Xft.dpi`. The text is never parsed as
/// Pango markup.
final class Typesetter {
    /// Text that is broken into lines, and its size in pixels.
    final class Paragraph {
        fileprivate let layout: OpaquePointer
        private let extents: PangoRectangle

        fileprivate init(_ layout: OpaquePointer) {
            self.layout = layout
            var extents = PangoRectangle()
            pango_layout_get_pixel_extents(layout, nil, &extents)
            self.extents = extents
        }

        deinit {
            g_object_unref(UnsafeMutableRawPointer(layout))
        }

        var width: Int { Int(extents.width) }
        var height: Int { Int(extents.height) }
        /// The offset of the text within the width that it was allowed. Centred and right-to-left lines have such an
        /// offset.
        fileprivate var indent: Int { Int(extents.x) }
    }

    struct Style {
        var points: Double
        var isBold = false
        var isCentred: Bool
        /// True if a line may break inside a word. Otherwise a long word overflows the width.
        var breaksWords = true
    }

    static let usualPoints = 11.0

    /// The height in pixels of a line of text of the usual size. All other lengths are expressed in this unit.
    private(set) var line = 0
    private let connection: XConnection
    private let context: OpaquePointer?
    private var padlockMasks: [Padlock: Picture] = [:]

    init(_ connection: XConnection) {
        self.connection = connection
        let fonts = pango_xft_get_font_map(connection.display, XDefaultScreen(connection.display))
        context = pango_font_map_create_context(fonts)
        line = max(layOut("", in: Style(points: Self.usualPoints, isCentred: false), within: 1).height, 1)
    }

    func layOut(_ text: String, in style: Style, within width: Int) -> Paragraph {
        let layout: OpaquePointer = pango_layout_new(context)
        let font = pango_font_description_from_string(style.isBold ? "sans-serif bold" : "sans-serif")
        pango_font_description_set_size(font, Int32(style.points * Double(PANGO_SCALE)))
        pango_layout_set_font_description(layout, font)
        pango_font_description_free(font)
        pango_layout_set_text(layout, text, -1)
        pango_layout_set_width(layout, Int32(max(width, line)) * PANGO_SCALE)
        pango_layout_set_wrap(layout, style.breaksWords ? PANGO_WRAP_WORD_CHAR : PANGO_WRAP_WORD)
        pango_layout_set_alignment(layout, style.isCentred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT)
        return Paragraph(layout)
    }

    /// Clears a window, and draws the card in the middle of the `width` by `height` area at the window's top left.
    func draw(_ card: Card, on window: Window, width: Int, height: Int) {
        var attributes = XWindowAttributes()
        guard XGetWindowAttributes(connection.display, window, &attributes) != 0,
            let canvas = XftDrawCreate(connection.display, window, attributes.visual, attributes.colormap)
        else { return }
        defer { XftDrawDestroy(canvas) }
        XClearWindow(connection.display, window)
        for part in card.parts {
            var color = Self.color(part.color)
            let x = Int32((width - card.width) / 2 + part.x)
            let y = Int32((height - card.height) / 2 + part.y)
            switch part.content {
            case .text(let text):
                let left = x - Int32(text.indent)
                pango_xft_render_layout(canvas, &color, text.layout, left * PANGO_SCALE, y * PANGO_SCALE)
            // A server with no RENDER shows only the text.
            case .padlock(let padlock) where XftDrawPicture(canvas) != 0:
                let size = UInt32(padlock.size)
                XRenderComposite(
                    connection.display, PictOpOver, XftDrawSrcPicture(canvas, &color), mask(of: padlock),
                    XftDrawPicture(canvas), 0, 0, 0, 0, x, y, size, size)
            case .padlock:
                break
            }
        }
    }

    private func mask(of padlock: Padlock) -> Picture {
        if let mask = padlockMasks[padlock] { return mask }
        let display = connection.display
        let size = UInt32(padlock.size)
        let pixmap = XCreatePixmap(display, connection.root, size, size, 8)
        let pen = XCreateGC(display, pixmap, 0, nil)
        var coverage = padlock.coverage.map { CChar(truncatingIfNeeded: $0) }
        coverage.withUnsafeMutableBufferPointer { bytes in
            let image = XCreateImage(
                display, nil, 8, ZPixmap, 0, bytes.baseAddress, size, size, 32, Int32(padlock.stride))
            XPutImage(display, pixmap, pen, image, 0, 0, 0, 0, size, size)
            XFree(image)
        }
        let mask = XRenderCreatePicture(display, pixmap, XRenderFindStandardFormat(display, PictStandardA8), 0, nil)
        XFreeGC(display, pen)
        XFreePixmap(display, pixmap)
        padlockMasks[padlock] = mask
        return mask
    }

    private static func color(_ rgb: UInt) -> XftColor {
        func channel(_ shift: UInt) -> UInt16 { UInt16(rgb >> shift & 0xff) * 0x101 }
        let channels = XRenderColor(red: channel(16), green: channel(8), blue: channel(0), alpha: .max)
        return XftColor(pixel: rgb, color: channels)
    }
}
