"""The daemon is killed under xlull-start, and its successor goes on."""

import os
import signal

from desk import POLICY, DeskTest


class SurvivalTests(DeskTest):
    def kill_daemon(self) -> None:
        records = self.session.records
        keys, starts = records.keys(), self.xlull.story().count("started")
        os.kill(self.xlull.status()["pid"], signal.SIGKILL)
        for _ in range(40):
            self.assertFalse(records.shows(), "the records show")
            self.screen.press("Left")
        self.assertEqual(records.keys(), keys)
        self.assertEqual(self.xlull.story().count("started"), starts + 1)

    def test_a_sealed_window_stays_hidden_and_the_password_still_lifts_the_seal(self):
        self.xlull.start(*POLICY, program="xlull-start")
        self.seal()
        self.kill_daemon()
        self.lock_through_xlull()
        self.kill_daemon()
        self.assertTrue(self.xlull.status()["confirmed"])
        self.lock_screen.enter_password()
        self.await_records()
