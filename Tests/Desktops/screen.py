"""What a person at the desk has: the picture, the keyboard and the mouse."""

import io
import time
from dataclasses import dataclass

from PIL import Image, ImageChops
from waiting import within
from Xlib import XK, X, display
from Xlib.ext import xtest

WIDTH, HEIGHT = 800, 600
Colour = tuple[int, int, int]


@dataclass
class Picture:
    image: Image.Image

    def shows(self, colour: Colour) -> bool:
        """Whether sixteen pixels in a row have the colour, which no icon or wallpaper does."""
        return bytes(colour) * 16 in self.image.tobytes()

    def difference(self, other: "Picture") -> int:
        """Counts the pixels that differ enough to be noticed."""
        return sum(ImageChops.difference(self.image, other.image).convert("L").histogram()[24:])

    def png(self) -> bytes:
        file = io.BytesIO()
        self.image.save(file, "PNG", compress_level=1)
        return file.getvalue()


class Screen:
    def __init__(self) -> None:
        self.x = display.Display()
        self.root = self.x.screen().root

    def look(self) -> Picture:
        pixels = self.root.get_image(0, 0, WIDTH, HEIGHT, X.ZPixmap, 0xFFFFFFFF).data
        return Picture(Image.frombytes("RGB", (WIDTH, HEIGHT), pixels, "raw", "BGRX"))

    def settle(self, seconds: float = 0.5) -> Picture:
        """Waits until no more than a caret has changed for this long, or gives up on an endless animation."""
        last, since = self.look(), time.monotonic()

        def is_still() -> bool:
            nonlocal last, since
            picture = self.look()
            if picture.difference(last) > 100:
                last, since = picture, time.monotonic()
            return time.monotonic() - since >= seconds

        within(6, is_still)
        return self.look()

    def press(self, *keys: str) -> None:
        for key in keys:
            code = self.x.keysym_to_keycode(XK.string_to_keysym(key))
            xtest.fake_input(self.x, X.KeyPress, code)
            xtest.fake_input(self.x, X.KeyRelease, code)
            self.x.sync()
            time.sleep(0.03)

    def point_at(self, x: int, y: int) -> None:
        xtest.fake_input(self.x, X.MotionNotify, x=x, y=y)
        self.x.sync()

    def click(self, x: int, y: int, button: int = 1) -> None:
        self.point_at(x, y)
        xtest.fake_input(self.x, X.ButtonPress, button)
        xtest.fake_input(self.x, X.ButtonRelease, button)
        self.x.sync()

    def nudge(self) -> None:
        """Moves the mouse away and back, by more than a screensaver ignores."""
        pointer = self.root.query_pointer()
        for offset in 20, 40, 0:
            self.point_at(pointer.root_x + offset, pointer.root_y)
            time.sleep(0.02)

    def focus(self) -> int:
        """Returns the resource base of the X client that has the focus.

        The window's id would not do, because chance decides whether GTK's window or a child of it has the focus.
        """
        focus = self.x.get_input_focus().focus
        return getattr(focus, "id", focus) & ~self.x.display.info.resource_id_mask

    def is_keyboard_grabbed(self) -> bool:
        """Tries to grab on an unmapped window. That always fails, and the status says whether another grab is held."""
        probe = self.root.create_window(0, 0, 1, 1, 0, 0)
        status = probe.grab_keyboard(False, X.GrabModeAsync, X.GrabModeAsync, X.CurrentTime)
        probe.destroy()
        return status == X.AlreadyGrabbed

    def root_property(self, name: str) -> list[int]:
        value = self.root.get_full_property(self.x.get_atom(name), X.AnyPropertyType)
        return list(value.value) if value else []

    def count_restacks(self, seconds: float) -> int:
        """Counts how often a top-level window is moved or restacked in this time."""
        listener = display.Display()
        listener.screen().root.change_attributes(event_mask=X.SubstructureNotifyMask)
        listener.sync()
        time.sleep(seconds)
        listener.sync()
        kinds = [listener.next_event().type for _ in range(listener.pending_events())]
        listener.close()
        return kinds.count(X.ConfigureNotify)
