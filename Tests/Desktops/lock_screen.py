"""The desktop's own lock screen, operated as its user would operate it."""

from account import PASSWORD
from application import Application
from daemon import Daemon
from programs import attempt, launch, run
from session import Session
from waiting import PATIENCE, never, until, within

ERASE = ["BackSpace"] * 12
RESTARTS = 2


class LockScreen:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.desktop = session.desktop
        self.screen = session.screen

    def is_active(self) -> bool:
        """Whether the screensaver says that it covers the screen, with a lock or without."""
        if self.desktop.screensaver:
            return self.session.bus.call(self.desktop.screensaver, "GetActive")
        return any(self.screen.root_property("_SCREENSAVER_STATUS")[:1])

    def shows_desk(self) -> bool:
        picture = self.screen.look()
        return picture.shows(self.session.neighbour.colour) or picture.shows(self.session.records.colour)

    def covers_desk(self) -> bool:
        return self.is_active() and not self.shows_desk()

    def await_cover(self) -> None:
        until("the screensaver", self.covers_desk)
        self.screen.settle()

    def await_desk(self, front: Application | None = None) -> None:
        until("the desk", lambda: (front or self.session.neighbour).shows() and not self.is_active())

    def lock(self) -> None:
        self.start(self.desktop.lock_command)

    def blank(self) -> None:
        self.start(self.desktop.blank.command)

    def start(self, command: str) -> None:
        """Cinnamon's screensaver can stall before it is drawn. If no xlull is there to redraw it, it is started again.

        With xlull, a stall fails the test. test_busy_compositor.py forces one.
        """
        launch("commands", "sh", "-c", command)
        for _ in range(RESTARTS):
            if within(PATIENCE, self.covers_desk) or Daemon.is_running():
                break
            self.dismiss()
            launch("commands", "sh", "-c", command)
        self.await_cover()

    def wake(self, key: str | None = None) -> None:
        self.screen.nudge()
        self.screen.press(key or self.desktop.wake_key)

    def end_blank(self) -> None:
        """Presses Shift until the blank ends, because a screensaver may ignore input in its first moments.

        A space is not used, because it could reach a window's cover once the blank has gone.
        """
        until("the end of the blank", lambda: self.wake("Shift_L") or within(1, self.session.neighbour.shows))
        self.await_desk()

    def assert_holds(self) -> None:
        """Asserts that somebody with no password, who moves the mouse and types, neither sees nor reaches a window."""
        before = self.session.keys()
        self.wake()
        never("the desk shows", self.shows_desk, 0.7)
        self.screen.press("k", "BackSpace")
        never("the desk shows", self.shows_desk, 0.7)
        assert self.is_active(), "the screensaver has ended"
        assert self.session.keys() == before, "a window got a key through the lock screen"

    def echoes_typing(self) -> bool:
        """True if typing changes the picture and erasing changes it back, which means that a text field is visible."""
        self.wake()
        self.screen.press("k", *ERASE)
        empty = self.screen.settle()
        self.screen.press(*"k" * 10)
        filled = self.screen.settle()
        self.screen.press(*ERASE)
        erased = self.screen.settle()
        return min(filled.difference(empty), filled.difference(erased)) > erased.difference(empty) + 60

    def enter_password(self, front: Application | None = None) -> None:
        """Types the password up to three times, because a field that is still appearing loses keys."""
        for pause in 0.6, 2, 4:
            self.wake()
            self.screen.settle(pause)
            assert not self.shows_desk(), "the desk opened with no password"
            self.screen.press(*ERASE, *PASSWORD, "Return")
            if within(8, (front or self.session.neighbour).shows):
                break
        self.await_desk(front)

    def dismiss(self) -> None:
        """Ends the lock in the quickest way, for a test that is done with it."""
        if self.desktop.unlocks_for_logind:
            run("loginctl", "unlock-session")
            self.screen.nudge()
        elif "locked" in attempt("xscreensaver-command", "-time").stdout:
            self.enter_password()
        else:
            self.end_blank()
        self.await_desk()
