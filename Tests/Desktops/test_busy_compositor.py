"""Cinnamon's compositor misses the end of its lock screen's first frame, as it can on a busy machine."""

import os
import signal
import time
from collections.abc import Callable
from pathlib import Path

from desk import PROTECT, DeskTest, only_where
from programs import run

# sandbox/busy_compositor.c renames the first file to the second when it makes the compositor pause.
BUSY, PAUSED = Path("/tmp/busy-compositor"), Path("/tmp/paused-compositor")
TRIES = 50
LONG_PAUSE = 15

on_cinnamon = only_where(lambda desktop: desktop.name == "cinnamon")


class BusyCompositorTests(DeskTest):
    def assert_lock_screen_is_drawn(self, lock: Callable[[], None]) -> None:
        """Locks until the compositor has paused. It does not pause if the first frame is over before it looks."""
        self.xlull.start(*PROTECT)
        PAUSED.unlink(missing_ok=True)
        BUSY.touch()
        self.addCleanup(BUSY.unlink, missing_ok=True)
        for _ in range(TRIES):
            lock()
            if PAUSED.exists():
                break
            self.lock_screen.dismiss()
            self.xlull.next("restored")
        self.assertTrue(PAUSED.exists(), "the compositor never paused")
        self.assert_locked()
        self.assertTrue(self.lock_screen.echoes_typing(), "the password field does not show")
        self.lock_screen.enter_password()
        self.await_records()

    @on_cinnamon
    def test_a_requested_lock_hides_the_desk(self):
        self.assert_lock_screen_is_drawn(self.lock_through_xlull)

    @on_cinnamon
    def test_a_long_pause_ends_with_the_desk_hidden(self):
        """A pause is as long as a sleep that begins during it."""

        def lock() -> None:
            run("xlull", "--lock")
            if PAUSED.exists():
                compositor = self.session.bus.owner("org.Cinnamon")
                os.kill(compositor, signal.SIGSTOP)
                time.sleep(LONG_PAUSE)
                os.kill(compositor, signal.SIGCONT)
            self.await_proven_lock()

        self.assert_lock_screen_is_drawn(lock)

    @on_cinnamon
    def test_the_desktops_own_lock_hides_the_desk(self):
        self.assert_lock_screen_is_drawn(self.lock_screen.lock)

    @on_cinnamon
    def test_a_blank_that_the_desktop_then_locks_hides_the_desk(self):
        def lock() -> None:
            self.blank()
            self.lock_screen.lock()

        self.assert_lock_screen_is_drawn(lock)
