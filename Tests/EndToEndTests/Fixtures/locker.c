// A stand-in for lockers that need a real account. Return is the password, and SIGUSR1 makes it exit with an error.
// Like xtrlock, it holds both grabs on an invisible window of one pixel, unless:
//   -b        it covers the screen, as large as that is at the start
//   -t        it covers the screen with a transparent window
//   -n        it connects, and never locks
//   -c CLASS  its window has this class
// With -f it forks once it has locked, and the parent exits. With -w it waits a minute for its grabs.
// With -l it grabs on the root, as xsecurelock does, and maps its window a quarter of a second later.
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static void fail(int number) { _exit(1); }

static Window make_window(Display *display, int look) {
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes wanted = {.override_redirect = True};
    if (!look) return XCreateWindow(display, root, 0, 0, 1, 1, 0, 0, InputOnly, NULL, CWOverrideRedirect, &wanted);
    XVisualInfo visual;
    XMatchVisualInfo(display, 0, look == 't' ? 32 : 24, TrueColor, &visual);
    wanted.colormap = XCreateColormap(display, root, visual.visual, AllocNone);
    wanted.background_pixel = look == 't' ? 0 : 0x0000ff;
    return XCreateWindow(display, root, 0, 0, DisplayWidth(display, 0), DisplayHeight(display, 0), 0, visual.depth,
                         InputOutput, visual.visual, CWOverrideRedirect | CWBackPixel | CWBorderPixel | CWColormap,
                         &wanted);
}

static Bool grab(Display *display, Window window, int seconds) {
    for (int tries = 0; tries < 100 * seconds; tries++) {
        if (!XGrabKeyboard(display, window, False, GrabModeAsync, GrabModeAsync, CurrentTime) &&
            !XGrabPointer(display, window, False, 0, GrabModeAsync, GrabModeAsync, None, None, CurrentTime))
            return True;
        usleep(10000);
    }
    return False;
}

int main(int count, char **words) {
    int look = 0, patience = 2;
    Bool forks = False, is_late = False;
    char *class = NULL;
    for (int flag; (flag = getopt(count, words, "btnflwc:")) != -1;) {
        if (flag == 'c') class = optarg;
        else if (flag == 'f') forks = True;
        else if (flag == 'l') is_late = True;
        else if (flag == 'w') patience = 60;
        else look = flag;
    }
    setlinebuf(stdout);
    signal(SIGUSR1, fail);
    Display *display = XOpenDisplay(NULL);
    if (!display) return 1;
    if (look == 'n') {
        puts("connected");
        pause();
    }
    Window window = make_window(display, look);
    if (class) XSetClassHint(display, window, &(XClassHint){class, class});
    if (!is_late) XMapWindow(display, window);
    if (!grab(display, is_late ? DefaultRootWindow(display) : window, patience)) return 1;
    if (is_late) {
        usleep(250000);
        XMapRaised(display, window);
    }
    if (forks && fork()) _exit(0);
    puts("locked");
    for (XEvent event;;) {
        XNextEvent(display, &event);
        if (event.type == KeyPress && XLookupKeysym(&event.xkey, 0) == XK_Return) return 0;
    }
}
