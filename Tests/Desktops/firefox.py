"""Inhibits the screensaver in the way that Firefox does, without the cost of running it."""

from bus import Bus
from gi.repository import GLib

FILM, MUSIC = "Playing video", "Playing audio"
NAME = "firefox"
INHIBIT_IDLE = 8


class Playback:
    """Firefox tries these services in this order, and stays with the first that answers."""

    def __init__(self, reason: str) -> None:
        self.bus = Bus()
        services = [
            ("org.freedesktop.ScreenSaver", {"path": "/ScreenSaver"}, "UnInhibit", ("ss", NAME, reason)),
            (
                "org.freedesktop.PowerManagement",
                {
                    "path": "/org/freedesktop/PowerManagement/Inhibit",
                    "interface": "org.freedesktop.PowerManagement.Inhibit",
                },
                "UnInhibit",
                ("ss", NAME, reason),
            ),
            ("org.gnome.SessionManager", {}, "Uninhibit", ("susu", NAME, 0, reason, INHIBIT_IDLE)),
        ]
        for self.service, self.address, self.ending, arguments in services:
            try:
                self.cookie = self.bus.call(self.service, "Inhibit", *arguments, **self.address)
            except GLib.Error:
                continue
            return
        raise AssertionError("no service takes an inhibitor")

    def stop(self) -> None:
        """Ends the inhibition. The bus connection stays open, as a browser's does."""
        if self.cookie is not None:
            self.bus.call(self.service, self.ending, "u", self.cookie, **self.address)
        self.cookie = None

    def crash(self) -> None:
        self.cookie = None
        self.bus.close()

    def quit(self) -> None:
        if not self.bus.connection.is_closed():
            self.stop()
            self.bus.close()
