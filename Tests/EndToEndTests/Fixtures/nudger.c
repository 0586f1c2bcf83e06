// Sends the window manager a message that means nothing, five times a second. No other program gets the message.
#include <X11/Xlib.h>
#include <unistd.h>

int main(void) {
    Display *display = XOpenDisplay(NULL);
    if (!display) return 1;
    Window root = DefaultRootWindow(display);
    Atom meaningless = XInternAtom(display, "NUDGE", False);
    XEvent message = {.xclient = {.type = ClientMessage, .window = root, .message_type = meaningless, .format = 32}};
    for (;;) {
        XSendEvent(display, root, False, SubstructureRedirectMask, &message);
        XSync(display, False);
        usleep(200000);
    }
}
