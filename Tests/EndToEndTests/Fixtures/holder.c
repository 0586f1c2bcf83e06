// A program that is no locker and holds a grab. It prints the keys that it gets, and what becomes of it.
//   menu      a click opens a menu that holds only the pointer and closes at Escape, as Chromium's does
//   viewer    takes the keyboard whenever it gets the pointer or the focus, and lets go only at F12
//   remote    the same, but only from F11 to F12
//   greedy    asks for the keyboard twenty times a second
//   prompt    a dialog that takes the keyboard when it shows, lets go at F12, and ends at Return or Escape
//   cover     holds both on an override-redirect window over the whole screen
//   keyboard  holds the keyboard on the root window
//   pointer   holds the pointer on the root window
#include <X11/Xatom.h>
#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <X11/keysym.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static Display *display;

static Window make_window(int x, int y, int width, int height, Bool is_popup) {
    XSetWindowAttributes wanted = {
        .background_pixel = 0xff0000,
        .override_redirect = is_popup,
        .event_mask = KeyPressMask | ButtonPressMask | ButtonReleaseMask | EnterWindowMask | FocusChangeMask |
                      StructureNotifyMask | ExposureMask,
    };
    Window window = XCreateWindow(display, DefaultRootWindow(display), x, y, width, height, 0, CopyFromParent,
                                  InputOutput, NULL, CWBackPixel | CWOverrideRedirect | CWEventMask, &wanted);
    XSetWMNormalHints(display, window, &(XSizeHints){.flags = USPosition, .x = x, .y = y});
    XSetWMHints(display, window, &(XWMHints){.flags = InputHint, .input = True});
    if (!is_popup) XStoreName(display, window, "Holder");
    return window;
}

static Bool has_had_keyboard;

static void grab_keyboard(Window window) {
    if (XGrabKeyboard(display, window, False, GrabModeAsync, GrabModeAsync, CurrentTime)) return;
    has_had_keyboard = True;
    puts("has the keyboard");
}

static void grab_pointer(Window window) {
    if (!XGrabPointer(display, window, False, 0, GrabModeAsync, GrabModeAsync, None, None, CurrentTime))
        puts("has the pointer");
}

static void set_type(Window window, const char *name) {
    Atom type = XInternAtom(display, name, False);
    XChangeProperty(display, window, XInternAtom(display, "_NET_WM_WINDOW_TYPE", False), XA_ATOM, 32, PropModeReplace,
                    (unsigned char *)&type, 1);
}

static Window open_menu(void) {
    Window menu = make_window(620, 440, 60, 60, True);
    set_type(menu, "_NET_WM_WINDOW_TYPE_MENU");
    XMapWindow(display, menu);
    grab_pointer(menu);
    return menu;
}

static Bool invites_grab(XEvent *event) {
    if (event->type == EnterNotify) return True;
    // The first grab is refused if it comes while the window manager has frozen the keyboard for a click.
    if (event->type == KeyPress) return !has_had_keyboard;
    return event->type == FocusIn && event->xfocus.mode == NotifyNormal;
}

int main(int count, char **words) {
    display = XOpenDisplay(NULL);
    if (!display || count != 2) return 1;
    setlinebuf(stdout);
    Bool has_menu = !strcmp(words[1], "menu"), is_viewer = !strcmp(words[1], "viewer");
    Bool is_remote = !strcmp(words[1], "remote"), is_greedy = !strcmp(words[1], "greedy");
    Bool is_prompt = !strcmp(words[1], "prompt"), has_shown = False;
    Window window = None, menu = None;
    if (has_menu || is_viewer || is_remote || is_greedy) {
        window = make_window(600, 420, 180, 140, False);
        XMapWindow(display, window);
    } else if (is_prompt) {
        window = make_window(380, 420, 160, 80, False);
        set_type(window, "_NET_WM_WINDOW_TYPE_DIALOG");
        XStoreName(display, window, "Prompt");
        XMapWindow(display, window);
    } else if (!strcmp(words[1], "cover")) {
        window = make_window(0, 0, DisplayWidth(display, 0), DisplayHeight(display, 0), True);
        XMapWindow(display, window);
        grab_pointer(window);
        grab_keyboard(window);
    } else {
        (strcmp(words[1], "pointer") ? grab_keyboard : grab_pointer)(DefaultRootWindow(display));
    }
    for (XEvent event;;) {
        for (; is_greedy && !XPending(display); usleep(50000)) grab_keyboard(window);
        XNextEvent(display, &event);
        if (is_prompt && event.type == Expose && !has_shown++) grab_keyboard(window);
        if (is_viewer && invites_grab(&event)) grab_keyboard(window);
        if (event.type == UnmapNotify && event.xunmap.window == window) puts("unmapped");
        if (event.type == ButtonRelease && event.xbutton.button == Button3 && has_menu) menu = open_menu();
        if (event.type != KeyPress) continue;
        KeySym key = XLookupKeysym(&event.xkey, 0);
        if (is_remote && (key == XK_F11 || key == XK_F12)) is_viewer = key == XK_F11;
        if (is_prompt && (key == XK_Return || key == XK_Escape)) return 0;
        if (key == XK_F11) grab_keyboard(window);
        if (key == XK_F12) XUngrabKeyboard(display, CurrentTime);
        if (key == XK_Escape && menu) {
            XDestroyWindow(display, menu);
            menu = None;
        }
        XSync(display, False);
        printf("key %s\n", XKeysymToString(key));
    }
}
