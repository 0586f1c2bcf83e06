"""Xfce's own lock key, with light-locker and without."""

from desk import PASSWORD, XFCE, DeskTest
from guest import until
from manual import man_example

OWNER = "busctl --user status org.freedesktop.ScreenSaver | grep ^Comm="


class LockKeyTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.sit_down(XFCE)

    def test_light_locker_keeps_the_name_and_the_key_whichever_starts_first(self):
        for is_xlull_first in True, False:
            if is_xlull_first:
                self.start("locker = light-locker-command --lock")
                pid = self.user("light-locker >>~/.xsession-errors 2>&1 & echo $!")
                self.addCleanup(self.user, f"kill {pid}")
                until("light-locker", lambda: self.guest.succeeds("light-locker-command --query", in_session=True))
            else:
                self.user("xlull --exit")
                self.start("locker = light-locker-command --lock")
            self.assertEqual(self.user(OWNER), "Comm=light-locker")
            self.guest.press("ctrl-alt-l")
            self.await_proven_lock()
            self.await_greeter()
            self.guest.type(PASSWORD + "\n")
            self.next("unlocked", confirmed=True)
            self.await_desk()

    def test_the_manuals_lock_command_mends_the_key(self):
        self.start()
        self.assertEqual(self.user(OWNER), "Comm=xlull")
        self.assertIn("(xflock4) does nothing", self.user("xlull --check"))
        self.addCleanup(self.user, "xfconf-query -c xfce4-session -p /general/LockCommand -r")
        self.user(man_example("LockCommand"))
        self.assertNotIn("xflock4", self.user("xlull --check"))
        self.guest.press("ctrl-alt-l")
        self.next("locking", reason="request")
        self.await_proven_lock()
        self.unlock()
