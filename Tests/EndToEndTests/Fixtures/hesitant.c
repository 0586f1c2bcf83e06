// Preloaded into xlull, it makes every new window wait half a second, as an overloaded machine may.
#define _GNU_SOURCE
#include <X11/Xlib.h>
#include <dlfcn.h>
#include <unistd.h>

Window XCreateWindow(Display *display, Window parent, int x, int y, unsigned width, unsigned height, unsigned border,
                     int depth, unsigned class, Visual *visual, unsigned long fields, XSetWindowAttributes *values) {
    __typeof__(XCreateWindow) *create = dlsym(RTLD_NEXT, "XCreateWindow");
    usleep(500000);
    return create(display, parent, x, y, width, height, border, depth, class, visual, fields, values);
}
