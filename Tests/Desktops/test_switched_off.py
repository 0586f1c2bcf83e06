"""A desktop whose lock is switched off accepts a request to lock with no error, and does not lock."""

from desk import PROTECT, DeskTest, only_where
from programs import attempt, run
from waiting import never, until


class SwitchedOffTests(DeskTest):
    def assert_request_fails(self) -> None:
        result = attempt("xlull", "--lock")
        self.screenshot("refused")
        self.assertEqual(result.returncode, 1, result.stderr)
        self.xlull.next("lock-failed")
        self.assertFalse(self.xlull.has_ever_confirmed())
        self.assertFalse(self.xlull.status()["confirmed"])

    @only_where(lambda desktop: desktop.lock_switched_off)
    def test_a_request_fails(self):
        self.change(self.desktop.lock_switched_off)
        self.xlull.start(*PROTECT)
        self.assert_request_fails()

    @only_where(lambda desktop: desktop.lock_switched_off)
    def test_the_fallback_locks(self):
        self.change(self.desktop.lock_switched_off)
        self.xlull.start("--fallback-locker", "/opt/i3lock -n -c 0000ff", *PROTECT)
        run("xlull", "--lock", "--require-lock")
        self.lock_screen.wake()
        until("i3lock", lambda: self.screen.look().shows((0, 0, 255)))
        never("the desk shows", self.lock_screen.shows_desk, 1)
        run("xlull", "--unlock")
        self.await_records()

    @only_where(lambda desktop: desktop.lock_switched_off and desktop.blank)
    def test_a_request_fails_over_a_blank(self):
        self.change(self.desktop.lock_switched_off)
        self.xlull.start(*PROTECT)
        self.blank()
        self.assert_request_fails()
