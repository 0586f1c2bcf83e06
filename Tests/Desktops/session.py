"""A log-in: the X server, the session bus, the desktop, and two applications on it."""

import os
from pathlib import Path

from account import DISPLAY, SESSION_ID, UID
from application import Application
from bus import Bus
from desktops import Desktop
from programs import attempt, launch
from screen import HEIGHT, WIDTH, Screen
from waiting import until

START_LIMIT = 180


class Session:
    """A new session has a display and a bus, and no desktop yet."""

    def __init__(self, desktop: Desktop) -> None:
        self.desktop = desktop
        os.chdir(Path.home())
        os.environ.update(
            DESKTOP_SESSION=desktop.name,
            DISPLAY=DISPLAY,
            NO_AT_BRIDGE="1",
            XDG_CURRENT_DESKTOP=desktop.identity,
            XDG_DATA_DIRS="/usr/local/share:/usr/share",
            XDG_RUNTIME_DIR=f"/run/user/{UID}",
            XDG_SEAT="seat0",
            XDG_SESSION_CLASS="user",
            XDG_SESSION_DESKTOP=desktop.name,
            XDG_SESSION_ID=SESSION_ID,
            XDG_SESSION_TYPE="x11",
        )
        launch("server", "Xvfb", DISPLAY, "-noreset", "-screen", "0", f"{WIDTH}x{HEIGHT}x24")
        launch("bus", "dbus-daemon", "--session", f"--address={os.environ['DBUS_SESSION_BUS_ADDRESS']}")
        until("the X server", lambda: attempt("xset", "q").returncode == 0)
        until("the session bus", Path(os.environ["XDG_RUNTIME_DIR"], "bus").exists)
        self.screen = Screen()
        self.bus = Bus()

    def start_desktop(self) -> None:
        self.process = launch("desktop", "sh", "-ec", self.desktop.session)
        for name in self.desktop.services:
            until(name, lambda name=name: self.bus.owner(name), START_LIMIT)
        until("the window manager", lambda: self.screen.root_property("_NET_SUPPORTING_WM_CHECK"), START_LIMIT)
        self.open_applications()
        # Under GNOME 48, a window that opens during the log-in can freeze after its first frame, even with no xlull.
        if not (self.records.draws() and self.neighbour.draws()):
            self.records.quit()
            self.neighbour.quit()
            self.open_applications()

    def open_applications(self) -> None:
        # The neighbour window is never protected, so its visibility shows whether the desk is open.
        self.neighbour = Application(self.screen, "Neighbour", (16, 224, 48), 250, 200)
        self.records = Application(self.screen, "Records", (224, 32, 208), 60, 80)
        until("the desk", self.reach_desk, START_LIMIT)

    def reach_desk(self) -> bool:
        """Tries to get past the desktop's opening screen: GNOME's overview, which Escape leaves, or Plasma's splash."""
        self.screen.press("Escape")
        self.screen.settle()
        if not (self.records.shows() and self.neighbour.shows()):
            return False
        self.records.click()
        return self.records.takes_key()

    def is_running(self) -> bool:
        return self.process.poll() is None and all(map(self.bus.owner, self.desktop.services))

    def keys(self) -> dict[str, list[str]]:
        return {application.name: application.keys() for application in (self.records, self.neighbour)}
