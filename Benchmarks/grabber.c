// A minimal locker, for runs of thousands of locks. It holds the keyboard and pointer grabs until it is told to stop.
#include <X11/Xlib.h>
#include <unistd.h>

int main(void) {
    Display *display = XOpenDisplay(NULL);
    if (!display) return 1;
    Window root = DefaultRootWindow(display);
    if (XGrabKeyboard(display, root, False, GrabModeAsync, GrabModeAsync, CurrentTime)) return 1;
    if (XGrabPointer(display, root, False, 0, GrabModeAsync, GrabModeAsync, None, None, CurrentTime)) return 1;
    pause();
}
