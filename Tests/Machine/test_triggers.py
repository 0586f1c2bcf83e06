"""The recipes that lock at a pulled device and at a closed lid."""

import time

from desk import XFCE, DeskTest
from guest import until
from manual import docs_example


class TriggerTests(DeskTest):
    def plug_and_pull(self, driver):
        count = "ls /sys/bus/usb/devices | wc -l"
        before = self.guest.run(count)
        self.guest.qemu("device_add", driver=driver, id="pulled")
        until("the device", lambda: self.guest.run(count) != before)
        self.guest.run("sleep 2; udevadm settle")
        self.guest.qemu("device_del", id="pulled")
        until("the device to go", lambda: self.guest.run(count) == before)
        self.guest.run("udevadm settle")

    def test_a_pulled_reader_or_token_locks(self):
        self.sit_down()
        self.start()
        recipe = docs_example("recipes.md", "udevadm")
        self.addCleanup(self.guest.run, "rm /etc/udev/rules.d/90-lock-on-removal.rules; udevadm control --reload")
        self.guest.run(recipe)
        self.plug_and_pull("usb-mouse")
        time.sleep(3)
        self.assertNotIn("locking", self.story())

        # The USB vendor id of qemu's mouse stands in for that of the security token.
        for rules, driver in (recipe, "usb-ccid"), (recipe.replace("1050/", "627/"), "usb-mouse"):
            self.guest.run(rules)
            self.plug_and_pull(driver)
            self.next("locking", reason="logind")
            self.await_proven_lock()
            self.unlock()

    def test_a_closed_lid_locks_under_xfce(self):
        self.sit_down(XFCE)
        self.start()
        until("the power manager", lambda: self.guest.succeeds("systemd-inhibit --list | grep handle-lid-switch"))
        self.addCleanup(self.guest.run, "rm -r /etc/systemd/logind.conf.d; systemctl kill -s HUP systemd-logind")
        self.guest.run(docs_example("recipes.md", "HandleLidSwitch"))
        self.user(docs_example("recipes.md", "logind-handle-lid-switch"))
        until("the lid to be logind's", lambda: not self.guest.succeeds("systemd-inhibit --list | grep handle-lid"))
        self.guest.run("python3 /usr/local/bin/close-lid.py")
        self.next("locking", reason="logind")
        self.await_proven_lock()
        self.unlock()
        self.assertNotIn("sleep", self.story())
