// A stand-in for xscreensaver, which cannot lock for root. SIGUSR1 blanks the screen and SIGUSR2 locks it; the two
// look alike and hold both grabs. A key ends the blanking. In a lock it opens the password dialog, where Return is
// the password and Escape gives up. Each state is printed, and written to _SCREENSAVER_STATUS as version 6.11 does.
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <unistd.h>

static enum state { OPEN, BLANK, LOCK, AUTH } state;
static const char *const names[] = {"OPEN", "BLANK", "LOCK", "AUTH"};
static Display *display;
static Window root, cover, dialog;

static Window make_window(int width, int height, unsigned long color) {
    XSetWindowAttributes wanted = {.background_pixel = color, .override_redirect = True};
    Window window = XCreateWindow(display, root, 0, 0, width, height, 0, CopyFromParent, InputOutput, NULL,
                                  CWBackPixel | CWOverrideRedirect, &wanted);
    XSetClassHint(display, window, &(XClassHint){"xscreensaver", "XScreenSaver"});
    return window;
}

static void enter(enum state next) {
    if (next == OPEN) {
        XUnmapWindow(display, cover);
        XUngrabKeyboard(display, CurrentTime);
        XUngrabPointer(display, CurrentTime);
    } else if (state == OPEN) {
        XGrabKeyboard(display, root, False, GrabModeAsync, GrabModeAsync, CurrentTime);
        XGrabPointer(display, root, False, 0, GrabModeAsync, GrabModeAsync, None, None, CurrentTime);
        XMapRaised(display, cover);
    }
    (next == AUTH ? XMapRaised : XUnmapWindow)(display, dialog);
    state = next;
    long status[] = {state == OPEN ? None : XInternAtom(display, names[state], False), 0, 0};
    XChangeProperty(display, root, XInternAtom(display, "_SCREENSAVER_STATUS", False), XA_INTEGER, 32, PropModeReplace,
                    (unsigned char *)status, 3);
    XSync(display, False);
    puts(names[state]);
}

static void press(KeySym key) {
    if (state == BLANK || (state == AUTH && key == XK_Return)) enter(OPEN);
    else if (state == AUTH && key == XK_Escape) enter(LOCK);
    else if (state == LOCK) enter(AUTH);
}

int main(void) {
    sigset_t orders;
    sigemptyset(&orders);
    sigaddset(&orders, SIGUSR1);
    sigaddset(&orders, SIGUSR2);
    sigprocmask(SIG_BLOCK, &orders, NULL);
    setlinebuf(stdout);
    display = XOpenDisplay(NULL);
    if (!display) return 1;
    root = DefaultRootWindow(display);
    cover = make_window(DisplayWidth(display, 0), DisplayHeight(display, 0), 0x0000ff);
    dialog = make_window(200, 100, 0xffffff);
    enter(OPEN);
    struct pollfd sources[] = {{signalfd(-1, &orders, SFD_NONBLOCK), POLLIN}, {ConnectionNumber(display), POLLIN}};
    for (;;) {
        struct signalfd_siginfo order;
        while (read(sources[0].fd, &order, sizeof order) > 0) enter(order.ssi_signo == SIGUSR1 ? BLANK : LOCK);
        for (XEvent event; XPending(display);) {
            XNextEvent(display, &event);
            if (event.type == KeyPress) press(XLookupKeysym(&event.xkey, 0));
        }
        poll(sources, 2, -1);
    }
}
