"""A screensaver that has only blanked the screen looks like a lock, and any key ends it."""

from desk import PROTECT, DeskTest, only_where
from programs import run
from waiting import never


class BlankTests(DeskTest):
    @only_where(lambda desktop: desktop.blank)
    def test_it_is_never_confirmed_and_its_end_lifts_no_seal(self):
        self.xlull.start(*PROTECT, "--reveal", "unlock")
        self.seal()
        self.blank()
        never("a blank was confirmed", self.xlull.has_ever_confirmed, 2)
        self.lock_screen.end_blank()
        self.assert_records_stay_sealed()
        self.assertFalse(self.xlull.has_ever_confirmed())
        run("xlull", "--restore")

    @only_where(lambda desktop: desktop.blank)
    def test_a_daemon_that_starts_under_it_asks_for_no_password(self):
        self.blank()
        self.xlull.start(*PROTECT)
        never("a blank was confirmed", self.xlull.has_ever_confirmed, 2)
        self.lock_screen.end_blank()
        self.await_records()

    @only_where(lambda desktop: desktop.blank)
    def test_a_request_over_it_really_locks(self):
        self.xlull.start(*PROTECT)
        self.blank()
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.xlull.next("unlocked", confirmed=True)
        self.await_records()
