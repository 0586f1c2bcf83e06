// The least that counts as a lock, for runs of thousands: it holds the keyboard until it is told to stop.
#include <X11/Xlib.h>
#include <unistd.h>

int main(void) {
    Display *display = XOpenDisplay(NULL);
    if (!display) return 1;
    if (XGrabKeyboard(display, DefaultRootWindow(display), False, GrabModeAsync, GrabModeAsync, CurrentTime)) return 1;
    pause();
}
