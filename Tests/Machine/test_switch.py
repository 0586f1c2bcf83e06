"""Leaving the session for a console or for the display manager's greeter."""

import time

from desk import DeskTest


class SwitchTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.sit_down()

    def test_lock_on_switch(self):
        self.start("lock-on-switch = yes")
        self.go_to_console()
        self.next("locking", reason="switch")
        self.await_proven_lock()
        self.come_back()
        self.assert_desk_stays_hidden(4)
        self.unlock()

    def test_a_switch_neither_locks_nor_inhibits_by_default(self):
        self.start("timeout = 10m")
        self.go_to_console()
        time.sleep(10)
        self.come_back()
        self.await_desk()
        time.sleep(6)
        self.assertEqual(self.status()["inhibitors"], [])
        self.assertLess(self.status()["remaining_ms"], 600_000 - 16_000)
        self.assertEqual(self.story()[-1], "started")

    def test_a_greeter_with_no_lock_behind_it_is_a_failure(self):
        self.start("locker = dm-tool lock", "fallback-locker = i3lock -n -c 202020")
        self.launch("xlull --lock")
        self.next("lock-failed")
        self.await_proven_lock()
        self.await_greeter()
        self.come_back()
        self.assert_desk_stays_hidden(4)
        self.unlock()
