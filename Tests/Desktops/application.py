"""A running gtk_window.py, as the tests see it."""

import signal
import sys
from pathlib import Path

from programs import LOGS, launch
from screen import Colour, Screen
from waiting import until, within
from Xlib import X

PROGRAM = str(Path(__file__).with_name("gtk_window.py"))


class Application:
    def __init__(self, screen: Screen, name: str, colour: Colour, x: int, y: int) -> None:
        self.screen = screen
        self.name = name
        self.colour = colour
        self.process = launch(name, sys.executable, PROGRAM, name, f"rgb{colour}", str(x), str(y))
        self.id = int(until(f"the window of {name}", lambda: self.reports("window"), limit=90)[0][0])

    def reports(self, kind: str) -> list[list[str]]:
        lines = [line.split() for line in (LOGS / self.name).read_text().splitlines()]
        return [words[1:] for words in lines if words[:1] == [kind]]

    def keys(self) -> list[str]:
        return [words[0] for words in self.reports("key")]

    def shows(self) -> bool:
        return self.screen.look().shows(self.colour)

    def draws(self) -> bool:
        """True if the program draws a new frame when it is asked to."""
        before = len(self.reports("frame"))
        self.process.send_signal(signal.SIGUSR2)
        return bool(within(10, lambda: len(self.reports("frame")) > before))

    def geometry(self) -> tuple[int, int, int, int]:
        window = self.screen.x.create_resource_object("window", self.id)
        corner, size = self.screen.root.translate_coords(window, 0, 0), window.get_geometry()
        return corner.x, corner.y, size.width, size.height

    def click(self, button: int = 1) -> None:
        x, y, width, height = self.geometry()
        self.screen.click(x + width // 2, y + height // 2, button)

    def open_menu(self) -> None:
        before = self.reports("menu")
        self.click(button=3)
        until("the menu", lambda: self.reports("menu") != before)

    def state(self) -> set[str]:
        window = self.screen.x.create_resource_object("window", self.id)
        state = window.get_full_property(self.screen.x.get_atom("_NET_WM_STATE"), X.AnyPropertyType)
        return {self.screen.x.get_atom_name(atom) for atom in state.value} if state else set()

    def workspace(self) -> list[int]:
        window = self.screen.x.create_resource_object("window", self.id)
        number = window.get_full_property(self.screen.x.get_atom("_NET_WM_DESKTOP"), X.AnyPropertyType)
        return list(number.value if number else ())

    def quit(self) -> None:
        self.process.kill()
        self.process.wait()
        (LOGS / self.name).unlink()

    def grab_keyboard(self) -> None:
        self.screen.press("F9")
        until("the grab", self.screen.is_keyboard_grabbed)

    def grab_keyboard_unfocused(self) -> None:
        self.process.send_signal(signal.SIGUSR1)
        until("the grab", self.screen.is_keyboard_grabbed)

    def picture_follows(self) -> bool:
        """True if the screen follows what is drawn in the window, and does not show a stale picture of it."""
        window = self.screen.x.create_resource_object("window", self.id)
        patch = window.create_window(0, 0, 2000, 2000, 0, 0, background_pixel=0xFFFF8000)
        patch.map()
        self.screen.x.sync()
        follows = within(5, lambda: self.screen.look().shows((255, 128, 0)))
        patch.destroy()
        self.screen.x.sync()
        return bool(follows and within(5, self.shows))

    def takes_key(self, key: str = "k", seconds: float = 1) -> bool:
        before = len(self.keys())
        self.screen.press(key)
        return bool(within(seconds, lambda: key in self.keys()[before:]))
