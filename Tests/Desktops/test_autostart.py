"""xlull starts with the session, before the desktop's services or among them."""

import shutil
from pathlib import Path

from daemon import AUDIT_LOG
from desk import PROTECT, DeskTest
from programs import run
from waiting import until

# The sandbox has a copy of packaging/xlull.desktop here.
ENTRY = "/opt/xlull.desktop"


class AutostartTests(DeskTest):
    logs_in = True

    def assert_serves_only_a_name_that_nobody_wants(self) -> None:
        is_owner = self.session.bus.owner("org.freedesktop.ScreenSaver") == self.xlull.status()["pid"]
        self.assertEqual(is_owner, self.desktop.name == "xfce", "whether xlull owns org.freedesktop.ScreenSaver")

    def assert_locks_when_idle(self) -> None:
        """Shortens the timeout and expects a lock. The timeout starts long, so as not to expire during the log-in."""
        run("xlull", "--set", "--timeout", "1s")
        self.await_proven_lock()
        self.assertEqual(self.xlull.status()["cleared"], [self.session.records.id])
        self.assert_locked()

    def test_the_entry_starts_a_daemon_that_locks(self):
        settings = Path.home() / ".config/xlull/xlull.conf"
        entries = Path.home() / ".config/autostart"
        for folder in settings.parent, entries:
            folder.mkdir(parents=True)
        settings.write_text(f"audit-log = {AUDIT_LOG}\nprotect = class=Records\n")
        self.addCleanup(settings.unlink)
        shutil.copy(ENTRY, entries)
        self.session.start_desktop()
        until("xlull", self.xlull.is_running)
        self.assert_serves_only_a_name_that_nobody_wants()
        self.assert_locks_when_idle()
        self.assertEqual(self.xlull.story().count("started"), 1)

    def test_a_daemon_that_comes_first_leaves_the_desktop_its_names(self):
        self.xlull.start(*PROTECT)
        self.session.start_desktop()
        self.assert_serves_only_a_name_that_nobody_wants()
        self.assert_locks_when_idle()
