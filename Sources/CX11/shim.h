#pragma once

#include <X11/Xatom.h>
#include <X11/Xlib-xcb.h>
#include <X11/Xlib.h>
#include <X11/Xproto.h>
#include <X11/Xutil.h>
#include <X11/extensions/XInput2.h>
#include <X11/extensions/XRes.h>
#include <X11/extensions/XTest.h>
#include <X11/extensions/dpms.h>
#include <X11/extensions/scrnsaver.h>
#include <X11/extensions/shape.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <xcb/xcbext.h>

// From Xlibint.h, most of which is private.
typedef Bool (*shim_wire_to_error)(Display *, XErrorEvent *, xError *);
extern shim_wire_to_error XESetWireToError(Display *, int, shim_wire_to_error);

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
