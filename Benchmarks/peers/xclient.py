"""The benchmark's own connection to a display."""

import ctypes as c
import select

X = c.CDLL("libX11.so.6")
XTEST = c.CDLL("libXtst.so.6")
XRES = c.CDLL("libXRes.so.1")
X.XOpenDisplay.restype = c.c_void_p
MAP_NOTIFY = 19
SUBSTRUCTURE_NOTIFY_MASK = 1 << 19
ALREADY_GRABBED = 1
CW_OVERRIDE_REDIRECT = 1 << 9
XA_ATOM = 4


class Client:
    def __init__(self, name: str) -> None:
        self.display = c.c_void_p(X.XOpenDisplay(name.encode()))
        assert self.display.value, f"cannot open {name}"
        self.root: int = X.XDefaultRootWindow(self.display)
        self.probe = self.unmapped_window()
        self.direction = 1

    def close(self) -> None:
        X.XCloseDisplay(self.display)

    def sync(self) -> None:
        X.XSync(self.display, True)

    def nudge(self) -> None:
        self.direction = -self.direction
        XTEST.XTestFakeRelativeMotionEvent(self.display, self.direction, 0, 0)
        X.XFlush(self.display)

    def hold_key(self) -> None:
        XTEST.XTestFakeKeyEvent(self.display, 38, True, 0)
        self.sync()

    def reset_counter(self) -> None:
        X.XResetScreenSaver(self.display)
        self.sync()

    def is_keyboard_grabbed(self) -> bool:
        status: int = X.XGrabKeyboard(self.display, self.probe, False, 1, 1, 0)
        return status == ALREADY_GRABBED

    def unmapped_window(self, x: int = 0, y: int = 0) -> int:
        window: int = X.XCreateSimpleWindow(self.display, self.root, x, y, 16, 16, 0, c.c_ulong(0), c.c_ulong(0xFF0000))
        return window

    def record_windows(self, count: int) -> list[int]:
        """Opens windows of the class `records`, side by side."""
        windows = [self.unmapped_window(index % 64 * 16, index // 64 * 16) for index in range(count)]
        for window in windows:
            X.XSetClassHint(self.display, window, (c.c_char_p * 2)(b"records", b"records"))
            X.XStoreName(self.display, window, b"Record")
            X.XMapWindow(self.display, window)
        self.sync()
        return windows

    def crowd(self, count: int) -> None:
        """Opens main windows, dialogs, menus and borderless windows in turn, side by side."""
        window_type = X.XInternAtom(self.display, b"_NET_WM_WINDOW_TYPE", False)
        menu = c.c_ulong(X.XInternAtom(self.display, b"_NET_WM_WINDOW_TYPE_MENU", False))
        # An XSetWindowAttributes, whose twelfth word is override_redirect.
        attributes = (c.c_ulong * 14)(*[0] * 11, True)
        windows = [self.unmapped_window(index % 128 * 16, index // 128 * 16) for index in range(count)]
        for index, window in enumerate(windows):
            X.XSetClassHint(self.display, window, (c.c_char_p * 2)(b"records", b"records"))
            X.XStoreName(self.display, window, b"Record")
            if index % 4 == 1:
                X.XSetTransientForHint(self.display, window, windows[index - 1])
            if index % 4 >= 2:
                X.XChangeWindowAttributes(self.display, window, c.c_ulong(CW_OVERRIDE_REDIRECT), attributes)
            if index % 4 == 2:
                X.XChangeProperty(self.display, window, window_type, XA_ATOM, 32, 0, c.byref(menu), 1)
            X.XMapWindow(self.display, window)
        self.sync()

    def watch_for_child(self, window: int) -> None:
        X.XSelectInput(self.display, window, c.c_long(SUBSTRUCTURE_NOTIFY_MASK))
        self.sync()

    def await_child(self) -> None:
        """Returns when a child is mapped in the watched window."""
        event = (c.c_int * 48)()
        while event[0] != MAP_NOTIFY:
            if not X.XPending(self.display) and not select.select([X.XConnectionNumber(self.display)], [], [], 30)[0]:
                raise TimeoutError("no cover came")
            X.XNextEvent(self.display, event)

    def resource_count(self) -> int:
        """Of all clients together."""
        count = c.c_int()
        clients = c.POINTER(c.c_ulong * 2)()
        XRES.XResQueryClients(self.display, c.byref(count), c.byref(clients))
        total = 0
        for index in range(count.value):
            kinds = c.c_int()
            found = c.POINTER(c.c_uint * 4)()
            XRES.XResQueryClientResources(self.display, c.c_ulong(clients[index][0]), c.byref(kinds), c.byref(found))
            total += sum(found[kind][2] for kind in range(kinds.value))
        return total
