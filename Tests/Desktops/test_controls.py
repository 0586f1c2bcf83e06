"""The desktop with no xlull. If one of these fails, the fault is in the sandbox or the desktop."""

from desk import DeskTest, only_where
from waiting import until


class ControlTests(DeskTest):
    def test_the_desktop_alone_locks_and_takes_the_password(self):
        self.screenshot("desk")
        self.lock_screen.lock()
        until("the password field", self.lock_screen.echoes_typing)
        self.assert_locked()
        self.lock_screen.enter_password()
        self.await_records()

    @only_where(lambda desktop: desktop.blank)
    def test_a_blank_ends_with_no_password(self):
        self.blank()
        self.lock_screen.end_blank()
        self.await_records()
