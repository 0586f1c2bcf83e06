"""The main job, with real keys and a real password, and what logind and the X server tell xlull."""

import time

from desk import NEIGHBOUR_COLOUR, RECORDS_COLOUR, DeskTest
from guest import until


class DeskTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.sit_down()

    def test_an_absence_warns_clears_locks_and_is_in_the_journal(self):
        self.start("timeout = 20s", "warn = 8s", "grace = 8s")
        self.guest.point(0.75, 0.5)
        self.guest.type("before\n")
        self.next("warning")
        time.sleep(3)
        self.screenshot("warning")
        self.next("cleared", reason="timeout")
        until("the cover", lambda: not self.guest.look().shows(RECORDS_COLOUR))
        self.assertTrue(self.guest.look().shows(NEIGHBOUR_COLOUR))
        time.sleep(2)
        self.screenshot("cleared")
        self.next("locking", reason="timeout")
        self.await_proven_lock()
        self.assertEqual(self.session("LockedHint"), "yes")
        self.assertEqual(self.session("IdleHint"), "yes")

        self.guest.type("wrong\n")
        self.assert_desk_stays_hidden(6)
        self.unlock()
        self.next("restored")
        self.assertEqual(self.session("LockedHint"), "no")
        self.assertEqual(self.session("IdleHint"), "no")
        self.guest.type("after\n")
        until("the keys", lambda: "after" in self.user("cat typed"))
        self.assertEqual(self.user("cat typed").split(), ["before", "after"])
        self.assertEqual({event["user"] for event in self.events()}, {"tester"})

    def test_real_input_keeps_the_desk_open(self):
        self.start("timeout = 8s", "warn = 0")
        for second in range(24):
            if second < 12:
                self.guest.press("shift")
            else:
                self.guest.point(second / 30, 0.5)
            time.sleep(1)
        self.assertNotIn("timeout", self.story())
        self.await_proven_lock()
        self.unlock()

    def test_loginctl_locks_and_unlocks(self):
        self.start()
        self.user("loginctl lock-session")
        self.next("locking", reason="logind")
        self.await_proven_lock()
        self.assertFalse(self.shows_desk())
        self.guest.run("loginctl unlock-sessions")
        self.next("unlocked", how="logind")
        self.await_desk()

    def test_a_locker_that_crashes_shows_nothing_and_comes_back(self):
        self.start("locker = sleep 1; i3lock -n -c 202020")
        self.user("xlull --lock")
        self.await_proven_lock()
        self.user("for pid in $(pgrep -x i3lock); do kill -SEGV $pid || true; done")
        self.guest.type("leak\n")
        self.assert_desk_stays_hidden(6)
        self.next("lock-failed", retrying=True)
        self.await_proven_lock()
        self.guest.press("esc")
        time.sleep(5)
        self.unlock()
        self.assertNotIn("leak", self.user("cat typed"))

    def test_the_hints_of_an_ended_daemon_are_cleared(self):
        for signal in "TERM", "KILL":
            self.start()
            self.user("xlull --lock")
            until("LockedHint", lambda: self.session("LockedHint") == "yes")
            self.user(f"kill -{signal} {self.status()['pid']}")
            until("the daemon's end", lambda: not self.status())
            self.assertFalse(self.shows_desk())
            self.type_password()
            self.await_desk()
            if signal == "KILL":
                self.start()
            until("LockedHint to be cleared", lambda: self.session("LockedHint") == "no")

    def test_power_saving_does_not_lock_and_the_screensaver_does(self):
        self.start()
        self.launch("for round in $(seq 20); do xset dpms force off; done; touch saved")
        while not self.guest.succeeds("rm saved", in_session=True):
            for step in range(100):
                self.guest.point(step / 100, 0.5)
        self.user("xset dpms force off; sleep 2; xset q | grep 'Monitor is Off'")
        self.guest.press("shift")
        self.assertNotIn("locking", self.story())
        self.user("xset s activate")
        self.next("locking", reason="screensaver")
        self.await_proven_lock()
        self.unlock()

    def test_power_saving_locks_for_a_line_that_was_xss_locks(self):
        self.start(program="xlull -l -- i3lock -n")
        self.user("xset dpms force off")
        self.next("locking", reason="screensaver")
        self.await_proven_lock()
        self.unlock()

    def test_the_warning_follows_the_size_of_the_screen(self):
        self.start("timeout = 10m", "warn = 590s")
        self.next("warning")

        def is_centred():
            width = self.guest.look().width
            for line in self.user("xwininfo -root -children | grep xlull || true").splitlines():
                size, left, _ = line.split()[-2].split("+")
                if abs(2 * int(left) + int(size.split("x")[0]) - width) <= 2:
                    return True
            return False

        until("the warning", is_centred)
        self.addCleanup(self.user, "xrandr --output Virtual-1 --preferred")
        self.user("xrandr --output Virtual-1 --mode 800x600")
        until("the smaller screen", lambda: self.guest.look().width == 800)
        until("the warning in its new place", is_centred)
        self.screenshot("small")
