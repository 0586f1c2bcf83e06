"""A newcomer, who has no locker but the desktop's and has set nothing up."""

from desk import PROTECT, DeskTest
from programs import run
from waiting import until


class FirstRunTests(DeskTest):
    def test_the_timeout_locks_and_the_password_restores(self):
        self.screen.nudge()
        self.xlull.start("--timeout", "5s", *PROTECT)
        self.xlull.next("locking", reason="timeout")
        self.await_proven_lock()
        self.assertEqual(self.xlull.status()["cleared"], [self.session.records.id])
        until("the password field", self.lock_screen.echoes_typing)
        self.assertLessEqual(self.screen.count_restacks(1.5), 3, "two programs fight over the stacking order")
        self.assert_locked()
        self.lock_screen.enter_password()
        self.xlull.next("unlocked", confirmed=True)
        self.await_records()
        self.assertNotIn("lock-failed", self.xlull.story())

    def test_check_describes_the_desktop(self):
        report = run("xlull", "--check")
        self.files[f"{self.name}.txt"] = report.encode()
        self.assertRegex(report, f"(?im)^# desktop:.*({self.desktop.lock_screen_pattern})")
        self.assertRegex(report, r"(?m)^# desktop's own timeout: \S")
        self.assertRegex(report, r"(?m)^# desktop's inhibitors: \S")
