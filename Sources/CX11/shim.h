#pragma once

#include <X11/Xatom.h>
#include <X11/Xlib-xcb.h>
#include <X11/Xlib.h>
#include <X11/Xproto.h>
#include <X11/Xutil.h>
#include <X11/extensions/XInput2.h>
#include <X11/extensions/dpms.h>
#include <X11/extensions/scrnsaver.h>
#include <X11/extensions/shape.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <sys/uio.h>
#include <xcb/xcbext.h>

// From Xlibint.h, most of which is private.
typedef Bool (*shim_wire_to_error)(Display *, XErrorEvent *, xError *);
extern shim_wire_to_error XESetWireToError(Display *, int, shim_wire_to_error);

// Once a connection is lost Xlib stops emptying its request buffer, and the call that finds it full writes to NULL.
// This empties it. The three fields are the buffer's start, fill mark and end; no buffer is under 2048 bytes.
static inline void shim_discard_requests(Display *display) {
    _XPrivDisplay fields = (_XPrivDisplay)display;
    fields->private13 = fields->private12;
    fields->private14 = fields->private12 + 2048;
}

// The parts of Xft and Xrandr that signs use. Both are loaded at run time, so their headers are not needed to build.
struct shim_font {
    int ascent, descent, height;
};
struct shim_color {
    unsigned long pixel;
    unsigned short red, green, blue, alpha;
};
struct shim_extents {
    unsigned short width, height;
    short x, y, advance, rise;
};
struct shim_monitor {
    Atom name;
    Bool primary, automatic;
    int output_count, x, y, width, height, width_mm, height_mm;
    XID *outputs;
};
