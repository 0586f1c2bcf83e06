"""Suspend to RAM."""

import time

from desk import DeskTest
from guest import until
from manual import docs_example


class SleepTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.sit_down()

    def sleep_for(self, seconds):
        self.guest.suspend()
        time.sleep(seconds)
        self.guest.wake()

    def check_wake(self, locker):
        self.start(f"locker = {locker}", "lock-on-switch = yes")
        self.sleep_for(1)
        self.assert_desk_stays_hidden(15)
        self.guest.await_resume()
        self.next("locking", reason="sleep")
        self.next("resume")
        self.await_proven_lock()
        self.assertFalse(self.shows_desk())
        self.unlock()
        self.assertEqual(self.story().count("locking"), 1)

    def test_no_frame_of_the_desk_shows_after_a_wake(self):
        self.check_wake("i3lock -n -c 202020")

    def test_nor_with_a_locker_that_is_too_slow_for_logind(self):
        self.check_wake("sleep 7; i3lock -n -c 202020")

    def test_time_asleep_counts_under_on_sleep_count(self):
        self.start("on-sleep = count", "timeout = 10m")
        self.sleep_for(30)
        self.guest.await_resume()
        self.next("resume")
        time.sleep(8)
        status = self.status()
        self.assertGreater(status["idle_ms"], 38_000)
        self.assertLess(status["remaining_ms"], 600_000 - 38_000)
        self.assertEqual(status["inhibitors"], [])

    def test_the_count_begins_anew_under_on_sleep_restart(self):
        self.start("on-sleep = restart", "timeout = 40s", "warn = 0")
        self.sleep_for(45)
        self.guest.await_resume()
        self.next("resume")
        self.assertEqual(self.status()["state"], "active")
        self.assertNotIn("timeout", self.story())

    def test_the_recipe_suspends_only_on_battery_and_again_after_a_wake(self):
        # The guest has no battery that UPower would list.
        on_battery = "not-when = ! grep -qsx Discharging /sys/class/power_supply/BAT0/status"
        recipe = (
            docs_example("recipes.md", "[step suspend]").replace("15m", "20s").replace("when = battery", on_battery)
        )
        self.guest.run("mount -t tmpfs battery /sys/class/power_supply")
        self.addCleanup(self.guest.run, "umount /sys/class/power_supply")
        self.guest.write("/sys/class/power_supply/BAT0/status", "Charging\n")
        self.start(recipe)
        time.sleep(28)
        self.assertNotIn("sleep", self.story())

        self.guest.write("/sys/class/power_supply/BAT0/status", "Discharging\n")
        self.guest.press("shift")
        for _ in range(2):
            until("the step's suspend", self.guest.is_asleep)
            self.guest.wake()
            self.assert_desk_stays_hidden(3)
        self.guest.await_resume()
        self.guest.write("/sys/class/power_supply/BAT0/status", "Charging\n")
        self.await_proven_lock()
        self.unlock()
