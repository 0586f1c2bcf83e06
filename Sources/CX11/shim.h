#pragma once

#include <X11/Xatom.h>
#include <X11/Xlib-xcb.h>
#include <X11/Xlib.h>
#include <X11/Xproto.h>
#include <X11/Xutil.h>
#include <X11/extensions/XI2proto.h>
#include <X11/extensions/XInput2.h>
#include <X11/extensions/dpms.h>
#include <X11/extensions/scrnsaver.h>
#include <X11/extensions/shape.h>
#include <X11/extensions/sync.h>
#include <X11/keysym.h>
#include <stdlib.h>
#include <string.h>
#include <xcb/record.h>
#include <xcb/res.h>
#include <xcb/xcbext.h>
#include <xcb/xtest.h>

// These declarations are copied from Xlibint.h, most of which is private.
typedef Bool (*shim_wire_to_error)(Display *, XErrorEvent *, xError *);
extern shim_wire_to_error XESetWireToError(Display *, int, shim_wire_to_error);

// Empties Xlib's request buffer. Once a connection is lost, Xlib stops emptying the buffer, and the call that finds
// it full writes to NULL. The three private fields are the buffer's start, fill mark and end. No buffer is smaller
// than 2048 bytes.
static inline void shim_discard_requests(Display *display) {
    _XPrivDisplay fields = (_XPrivDisplay)display;
    fields->private13 = fields->private12;
    fields->private14 = fields->private12 + 2048;
}

// These wrappers exist because Swift cannot take the address of a C global.
static inline int shim_has_extension(xcb_connection_t *xcb, xcb_extension_t *extension) {
    const xcb_query_extension_reply_t *reply = xcb_get_extension_data(xcb, extension);
    return reply && reply->present;
}
static inline int shim_has_record(xcb_connection_t *xcb) { return shim_has_extension(xcb, &xcb_record_id); }
static inline int shim_has_xtest(xcb_connection_t *xcb) { return shim_has_extension(xcb, &xcb_test_id); }
static inline int shim_has_xresource(xcb_connection_t *xcb) { return shim_has_extension(xcb, &xcb_res_id); }
