import CPango
import CX11
import Desktop

/// Text in any script through Pango, at a size that follows `Xft.dpi`.
struct Typesetter {
    /// Text that is broken into centred lines, and its size in pixels.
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
        /// Centred lines start this far into the width that they were allowed.
        fileprivate var indent: Int { Int(extents.x) }
    }

    private static let font = "sans-serif 11"

    /// A little more than a line, so that margins grow with the text.
    let margin: Int
    private let connection: XConnection
    private let context: OpaquePointer?

    init(_ connection: XConnection) {
        self.connection = connection
        let fonts = pango_xft_get_font_map(connection.display, XDefaultScreen(connection.display))
        context = pango_font_map_create_context(fonts)
        let description = pango_font_description_from_string(Self.font)
        pango_context_set_font_description(context, description)
        pango_font_description_free(description)
        // An empty layout is one line high.
        margin = Paragraph(pango_layout_new(context)).height * 5 / 4
    }

    func layOut(_ text: String, within width: Int) -> Paragraph {
        let layout: OpaquePointer = pango_layout_new(context)
        pango_layout_set_text(layout, text, -1)
        pango_layout_set_width(layout, Int32(max(width, margin)) * PANGO_SCALE)
        pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
        pango_layout_set_alignment(layout, PANGO_ALIGN_CENTER)
        return Paragraph(layout)
    }

    /// Wipes a window, and draws the paragraph in the middle of an area at its top left.
    func draw(_ paragraph: Paragraph, on window: Window, width: Int, height: Int) {
        var attributes = XWindowAttributes()
        guard XGetWindowAttributes(connection.display, window, &attributes) != 0,
            let canvas = XftDrawCreate(connection.display, window, attributes.visual, attributes.colormap)
        else { return }
        defer { XftDrawDestroy(canvas) }
        var ink = Self.color(Palette.ink)
        let left = (width - paragraph.width) / 2 - paragraph.indent
        let top = (height - paragraph.height) / 2
        XClearWindow(connection.display, window)
        pango_xft_render_layout(canvas, &ink, paragraph.layout, Int32(left) * PANGO_SCALE, Int32(top) * PANGO_SCALE)
    }

    private static func color(_ rgb: UInt) -> XftColor {
        func channel(_ shift: UInt) -> UInt16 { UInt16(rgb >> shift & 0xff) * 0x101 }
        let channels = XRenderColor(red: channel(16), green: channel(8), blue: channel(0), alpha: .max)
        return XftColor(pixel: rgb, color: channels)
    }
}
