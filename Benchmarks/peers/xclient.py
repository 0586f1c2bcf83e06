"""The benchmark's own connection to a display."""

import ctypes as c
import random
import select

X = c.CDLL("libX11.so.6")
XTEST = c.CDLL("libXtst.so.6")
XRES = c.CDLL("libXRes.so.1")
X.XOpenDisplay.restype = c.c_void_p
X.XGetImage.restype = c.c_void_p
Z_PIXMAP = 2
KEYCODE_Z = 52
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
        self.popup = 0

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

    def tap_z(self) -> None:
        for is_down in (True, False):
            XTEST.XTestFakeKeyEvent(self.display, KEYCODE_Z, is_down, 0)

    def move_to(self, x: int, y: int) -> None:
        XTEST.XTestFakeMotionEvent(self.display, 0, x, y, 0)
        self.sync()

    def hold_button(self, button: int = 1) -> None:
        XTEST.XTestFakeButtonEvent(self.display, button, True, 0)
        self.sync()

    def release_button(self, button: int = 1) -> None:
        XTEST.XTestFakeButtonEvent(self.display, button, False, 0)
        self.sync()

    def click(self, button: int) -> None:
        self.hold_button(button)
        self.release_button(button)

    def pixel(self, x: int, y: int) -> int:
        image = c.c_void_p(X.XGetImage(self.display, self.root, x, y, 1, 1, c.c_ulong(0xFFFFFF), Z_PIXMAP))
        pixel: int = X.XGetPixel(image, 0, 0)
        X.XDestroyImage(image)
        return pixel

    def grab_at_random(self, dice: random.Random) -> None:
        """Takes the keyboard, the pointer, both or neither, on a new popup that is small or covers the screen."""
        self.let_go()
        self.popup = self.unmapped_window()
        self.bypass_manager(self.popup)
        X.XResizeWindow(self.display, self.popup, *dice.choice([(100, 200), (1024, 768)]))
        X.XMapWindow(self.display, self.popup)
        takes_keyboard, takes_pointer = dice.choice([(True, True), (True, False), (False, True), *[(False, False)] * 3])
        if takes_keyboard:
            X.XGrabKeyboard(self.display, self.popup, False, 1, 1, 0)
        if takes_pointer:
            X.XGrabPointer(self.display, self.popup, False, 0, 1, 1, 0, 0, 0)
        self.sync()

    def let_go(self) -> None:
        if self.popup:
            X.XDestroyWindow(self.display, self.popup)
        self.popup = 0
        self.sync()

    def bypass_manager(self, window: int) -> None:
        # An XSetWindowAttributes, whose twelfth word is override_redirect.
        attributes = (c.c_ulong * 14)(*[0] * 11, True)
        X.XChangeWindowAttributes(self.display, window, c.c_ulong(CW_OVERRIDE_REDIRECT), attributes)

    def reset_counter(self) -> None:
        X.XResetScreenSaver(self.display)
        self.sync()

    def activate_saver(self) -> None:
        X.XActivateScreenSaver(self.display)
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
        windows = [self.unmapped_window(index % 128 * 16, index // 128 * 16) for index in range(count)]
        for index, window in enumerate(windows):
            X.XSetClassHint(self.display, window, (c.c_char_p * 2)(b"records", b"records"))
            X.XStoreName(self.display, window, b"Record")
            if index % 4 == 1:
                X.XSetTransientForHint(self.display, window, windows[index - 1])
            if index % 4 >= 2:
                self.bypass_manager(window)
            if index % 4 == 2:
                X.XChangeProperty(self.display, window, window_type, XA_ATOM, 32, 0, c.byref(menu), 1)
            X.XMapWindow(self.display, window)
        self.sync()

    def retitle(self, window: int, title: str) -> None:
        X.XStoreName(self.display, window, title.encode())
        self.sync()

    def set_mapped(self, window: int, is_mapped: bool) -> None:
        (X.XMapWindow if is_mapped else X.XUnmapWindow)(self.display, window)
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
        """Returns the number of X resources that all clients hold together."""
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
