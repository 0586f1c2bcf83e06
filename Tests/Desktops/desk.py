"""The base of every test: an open desk with the focus on the records window, and no xlull yet."""

import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from application import Application
from daemon import Daemon
from desktops import Desktop, Setting
from lock_screen import LockScreen
from programs import LOGS, run
from screen import Colour
from session import Session
from waiting import never, until

PROTECT = "--protect", "class=Records"
POLICY = "--policy", str(Path(__file__).parent / "sandbox/policy.conf")


def only_where(applies: Callable[[Desktop], object]) -> Callable[[Callable], Callable]:
    """Leaves a test out on the desktops that lack the feature that it tests."""

    def mark(test: Callable) -> Callable:
        test.applies = applies
        return test

    return mark


class DeskTest(unittest.TestCase):
    desktop: ClassVar[Desktop]
    shared_session: ClassVar[Session | None] = None
    # True if the test starts the desktop itself.
    logs_in = False
    # True if no other test can use the desktop afterwards.
    spends_session = False

    def __init__(self, method: str = "runTest") -> None:
        super().__init__(method)
        self.method = method
        self.name = f"{self.__module__.removeprefix('test_')}.{method.removeprefix('test_')}"
        self.files: dict[str, bytes] = {}
        self.undos: list[str] = []

    def applies(self) -> bool:
        return bool(getattr(getattr(self, self.method), "applies", lambda _: True)(self.desktop))

    def setUp(self) -> None:
        self.xlull = Daemon()
        is_new = not DeskTest.shared_session
        self.session = DeskTest.shared_session = DeskTest.shared_session or Session(self.desktop)
        self.screen = self.session.screen
        self.lock_screen = LockScreen(self.session)
        if is_new and not self.logs_in:
            self.session.start_desktop()

    def clear_up(self) -> None:
        """Restores the desk for the next test."""
        self.xlull.stop()
        for command in self.undos:
            run("sh", "-c", command)
        if self.lock_screen.is_active():
            self.lock_screen.dismiss()
        until("the desk", self.session.reach_desk)
        assert self.session.is_running(), "a part of the desktop has ended"

    def change(self, setting: Setting | None) -> None:
        if setting:
            run("sh", "-c", setting.change)
            self.undos.append(setting.undo)
            # A desktop gives no sign that it has read a setting.
            time.sleep(0.7)

    def open_window(self, name: str, colour: Colour = (24, 200, 232)) -> Application:
        window = Application(self.screen, name, colour, 380, 120)
        self.addCleanup(window.quit)
        until("the window", window.shows)
        self.screen.settle()
        window.click()
        until("the focus", window.takes_key)
        return window

    def blank(self) -> None:
        self.change(self.desktop.blank.setting)
        self.lock_screen.blank()

    def lock_through_xlull(self) -> None:
        run("xlull", "--lock")
        self.await_proven_lock()

    def await_proven_lock(self) -> None:
        self.xlull.await_proven_lock()
        self.lock_screen.await_cover()

    def assert_locked(self) -> None:
        self.lock_screen.assert_holds()
        self.screenshot("locked")

    def await_records(self) -> None:
        """Waits until the records window is visible and has the focus again."""
        until("the records", self.session.records.shows)
        until("the focus on the records", self.session.records.takes_key, limit=10)

    def seal(self) -> None:
        run("xlull", "--clear")
        until("the cover", lambda: not self.session.records.shows())
        self.assertTrue(self.xlull.status()["sealed"])

    def assert_records_stay_sealed(self) -> None:
        keys = self.session.records.keys()
        self.screen.press("k")
        never("the records show", self.session.records.shows, 2.5)
        self.assertEqual(self.session.records.keys(), keys)
        self.assertTrue(self.xlull.status()["sealed"])
        self.assertNotIn("restored", self.xlull.story())

    def lift_seal_by_click_and_password(self) -> None:
        self.screen.settle()
        self.session.records.click()
        self.xlull.next("locking", reason="reveal")
        self.await_proven_lock()
        self.assert_locked()
        self.assertNotIn("restored", self.xlull.story())
        self.lock_screen.enter_password()
        self.await_records()
        self.assertEqual(self.xlull.status()["sealed"], [])

    def screenshot(self, moment: str) -> None:
        self.files[f"{self.name}-{moment}.png"] = self.screen.look().png()

    def keep_evidence(self) -> None:
        logs = [f"==== {path.name}\n{path.read_text(errors='replace')[-20000:]}" for path in sorted(LOGS.iterdir())]
        self.files[f"{self.name}-failed.log"] = "\n".join(logs).encode()
        if hasattr(self, "screen"):
            self.screenshot("failed")
