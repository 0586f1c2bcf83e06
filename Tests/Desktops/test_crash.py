"""The process of the desktop's lock screen is killed. Some desktops then open, and others lock again."""

import os
import signal
import time

from account import DISPLAY
from desk import POLICY, PROTECT, DeskTest, only_where
from programs import attempt, launch, run
from waiting import until

WATCHED_SECONDS = 8


class CrashTests(DeskTest):
    spends_session = True

    def lock_screen_pid(self) -> int:
        owner = self.session.bus.owner
        match self.desktop.name:
            case "plasma":
                return int(run("pgrep", "--parent", str(owner("org.kde.ksmserver")), "kscreenlocker"))
            case "gnome":
                return owner("org.gnome.Shell.ScreenShield")
            case "lxqt":
                # The helper that has the bus name is a child of xscreensaver.
                return int(run("ps", "-o", "ppid=", str(owner("org.freedesktop.ScreenSaver"))))
            case _:
                return owner(self.desktop.screensaver)

    @only_where(lambda desktop: desktop.name == "cinnamon")
    def test_a_lock_screen_that_has_ended_on_an_open_desk_is_started(self):
        self.xlull.start(*PROTECT)
        os.kill(self.lock_screen_pid(), signal.SIGTERM)
        until("its end", lambda: not self.session.bus.owner(self.desktop.screensaver))
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.await_records()

    def test_the_records_stay_hidden_and_no_unlock_is_logged(self):
        self.xlull.start(*PROTECT)
        self.lock_through_xlull()
        self.assert_crash_is_no_unlock()

    @only_where(lambda desktop: desktop.shows_that_it_locked)
    def test_the_desktops_own_lock_is_guarded_too(self):
        self.xlull.start(*PROTECT)
        self.lock_screen.lock()
        self.await_proven_lock()
        self.assert_crash_is_no_unlock()

    @only_where(lambda desktop: desktop.name == "lxqt")
    def test_sigterm_is_no_password(self):
        self.xlull.start(*PROTECT)
        self.lock_through_xlull()
        self.assert_crash_is_no_unlock(signal.SIGTERM)

    @only_where(lambda desktop: desktop.name == "lxqt")
    def test_a_quick_restart_is_no_password(self):
        self.xlull.start(*PROTECT)
        self.lock_screen.lock()
        self.await_proven_lock()
        os.kill(self.lock_screen_pid(), signal.SIGTERM)
        launch("commands", "xscreensaver")
        self.assert_no_unlock_follows()

    @only_where(lambda desktop: desktop.name == "lxqt")
    def test_an_xscreensaver_with_a_display_flag_is_followed(self):
        os.kill(self.lock_screen_pid(), signal.SIGTERM)
        until("its end", lambda: attempt("xscreensaver-command", "-time").returncode != 0)
        launch("commands", "env", "-u", "DISPLAY", "xscreensaver", "-display", DISPLAY)
        until("its start", lambda: attempt("xscreensaver-command", "-time").returncode == 0)
        self.xlull.start(*POLICY)
        self.seal()
        self.lock_screen.lock()
        self.await_proven_lock()
        self.lock_screen.enter_password()
        self.await_records()

    def assert_crash_is_no_unlock(self, number: signal.Signals = signal.SIGKILL) -> None:
        os.kill(self.lock_screen_pid(), number)
        self.assert_no_unlock_follows()

    def assert_no_unlock_follows(self) -> None:
        records = self.session.records
        keys = records.keys()
        end = time.monotonic() + WATCHED_SECONDS
        while time.monotonic() < end:
            for _ in range(10):
                self.assertFalse(records.shows(), "the records show")
                time.sleep(0.02)
            self.screen.press("k")
        self.screenshot("after")
        self.assertEqual(records.keys(), keys)
        self.assertNotIn("unlocked", self.xlull.story())
        self.assertEqual(self.xlull.status()["cleared"], [records.id])
