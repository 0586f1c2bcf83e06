"""A proven lock and a real unlock, with each locker that Debian has."""

import time

from desk import PASSWORD, DeskTest
from guest import until


class LockerTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.sit_down()

    def lock_with(self, command):
        self.start(f"locker = {command}", "require-lock = yes")
        self.user("xlull --lock")
        self.await_proven_lock()
        until("the lock screen", lambda: not self.shows_desk())

    def check(self, command):
        self.lock_with(command)
        self.assert_desk_stays_hidden(2)
        self.screenshot("locked")
        self.unlock()
        self.assertNotIn("lock-failed", self.story())
        self.assertNotIn(PASSWORD, self.user("cat typed"))

    def start_resident(self, command, is_ready):
        pid = self.user(f"{command} >>~/.xsession-errors 2>&1 & echo $!")
        self.addCleanup(self.user, f"kill {pid} || true")
        until(command, lambda: self.guest.succeeds(is_ready, in_session=True))

    def test_i3lock(self):
        self.check("i3lock -c 202020")

    def test_xsecurelock(self):
        self.check("xsecurelock")

    def test_slock(self):
        self.check("slock")

    def test_xtrlock(self):
        self.check("xtrlock -b")

    def test_xscreensaver(self):
        self.guest.write("~/.xscreensaver", "mode: blank\nfade: False\nunfade: False\n", in_session=True)
        self.start_resident("xscreensaver --no-splash", is_ready="xscreensaver-command --version")
        self.check("xscreensaver-command --lock")

    def test_light_locker(self):
        self.check_light_locker("light-locker-command --lock")

    def test_light_locker_as_the_desktops_lock_screen(self):
        self.check_light_locker("desktop")

    def check_light_locker(self, locker):
        self.start_resident("light-locker", is_ready="light-locker-command --query")
        self.lock_with(locker)
        self.await_greeter()
        self.screenshot("greeter")
        self.come_back()
        time.sleep(1)
        self.assert_desk_stays_hidden(2)
        self.assertTrue(self.status()["confirmed"])
        # light-locker sends a user who switches back to the session to the greeter again.
        self.await_greeter()
        self.guest.type(PASSWORD + "\n")
        self.next("unlocked", confirmed=True)
        self.await_desk()
        self.assertNotIn("lock-failed", self.story())
