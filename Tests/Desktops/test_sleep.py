"""logind announces a sleep, for which the desktop locks too."""

from desk import PROTECT, DeskTest, only_where
from programs import run
from waiting import until

MANAGER = "org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"


class SleepTests(DeskTest):
    def announce_sleep(self, is_starting: bool) -> None:
        run("busctl", "call", *MANAGER, "AnnounceSleep", "b", str(is_starting).lower())

    def wake_and_unlock(self) -> None:
        self.assertEqual(self.xlull.status()["cleared"], [self.session.records.id])
        self.announce_sleep(False)
        self.lock_screen.await_cover()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.await_records()
        self.assertNotIn("lock-failed", self.xlull.story())

    def test_it_waits_for_a_proven_lock(self):
        def is_delayed() -> bool:
            return '"xlull"' in run("busctl", "call", *MANAGER, "ListInhibitors")

        self.xlull.start(*PROTECT)
        until("xlull's delay inhibitor", is_delayed)
        self.announce_sleep(True)
        until("the end of the delay", lambda: not is_delayed())
        self.assertTrue(self.xlull.status()["confirmed"])
        self.wake_and_unlock()

    @only_where(lambda desktop: desktop.locks_before_sleep)
    def test_the_desktops_own_lock_clears_the_windows(self):
        self.xlull.start(*PROTECT, "--on-sleep", "count")
        self.announce_sleep(True)
        until("the log", lambda: {"locked", "cleared"} <= set(self.xlull.story()))
        self.wake_and_unlock()
