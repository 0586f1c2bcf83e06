"""The desktop locks by itself, and xlull only listens."""

from pathlib import Path

from desk import PROTECT, DeskTest, only_where
from desktops import PLASMA_RELOAD, PLASMA_SETTINGS
from programs import run
from waiting import never, until

PLASMA_GRACE = 5


class OwnLockTests(DeskTest):
    def lock_by_hand(self) -> None:
        self.xlull.start(*PROTECT)
        self.lock_screen.lock()
        self.xlull.next("locked")
        until("cleared records", lambda: self.xlull.status()["cleared"] == [self.session.records.id])

    def test_it_clears_the_windows_and_is_logged(self):
        self.lock_by_hand()
        self.assert_locked()
        if self.desktop.shows_that_it_locked:
            self.xlull.await_proven_lock()
        else:
            self.assertFalse(self.xlull.has_ever_confirmed())
        self.lock_screen.enter_password()
        self.xlull.next("unlocked", confirmed=self.desktop.shows_that_it_locked)
        self.await_records()
        self.assertEqual(self.xlull.story().count("locked"), 1)

    @only_where(lambda desktop: desktop.shows_that_it_locked)
    def test_a_daemon_that_starts_under_it_confirms_it(self):
        self.lock_screen.lock()
        self.xlull.start(*PROTECT)
        self.await_proven_lock()

    @only_where(lambda desktop: desktop.name == "lxqt")
    def test_xscreensavers_lock_of_a_blank_is_noticed(self):
        self.xlull.start(*PROTECT)
        self.blank()
        never("a blank was confirmed", self.xlull.has_ever_confirmed, 3)
        self.lock_screen.lock()
        self.await_proven_lock()
        self.assertEqual(self.xlull.status()["cleared"], [self.session.records.id])
        self.assert_locked()

    @only_where(lambda desktop: not desktop.shows_that_it_locked)
    def test_a_request_confirms_it(self):
        self.lock_by_hand()
        self.lock_through_xlull()
        self.assert_locked()

    def test_a_request_is_met_while_it_asks_for_the_password(self):
        self.lock_screen.lock()
        until("the password field", self.lock_screen.echoes_typing)
        self.xlull.start(*PROTECT)
        self.lock_through_xlull()
        self.assert_locked()
        self.assertNotIn("lock-failed", self.xlull.story())

    @only_where(lambda desktop: not desktop.shows_that_it_locked)
    def test_the_timeout_confirms_it(self):
        self.lock_by_hand()
        run("xlull", "--set", "--timeout", "3s")
        self.await_proven_lock()
        self.assert_locked()

    @only_where(lambda desktop: desktop.name == "plasma")
    def test_plasmas_timer_stays_locked_through_its_grace(self):
        """In Plasma's grace period any key unlocks, even a synthetic one. Its shortest timeout is a minute."""
        settings = Path(PLASMA_SETTINGS).expanduser()
        settings.write_text(f"[Daemon]\nAutolock=true\nTimeout=1\nLockGrace={PLASMA_GRACE}\n")
        self.undos.append(f"rm {settings}; {PLASMA_RELOAD}")
        run("sh", "-c", PLASMA_RELOAD)
        self.xlull.start(*PROTECT)
        self.screen.nudge()
        until("Plasma's timer", lambda: self.lock_screen.is_active() or "locked" in self.xlull.story(), limit=100)
        self.lock_screen.await_cover()
        never("the desk opened with nobody there", self.lock_screen.shows_desk, PLASMA_GRACE + 3)
        self.assertIn("locked", self.xlull.story())
        self.assertNotIn("unlocked", self.xlull.story())
        self.assert_locked()
