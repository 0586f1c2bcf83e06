"""`xlull --lock` with a lock command that asks the desktop to lock, and with a grab in the way."""

from desk import PROTECT, DeskTest


class LockCommandTests(DeskTest):
    def assert_locks_with(self, command: str) -> None:
        self.xlull.start("--locker", command, *PROTECT)
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.xlull.next("unlocked", confirmed=True)
        self.await_records()

    def test_loginctl_gives_a_confirmed_lock(self):
        self.assert_locks_with("loginctl lock-session")

    def test_the_desktops_command_gives_a_confirmed_lock(self):
        self.assert_locks_with(self.desktop.lock_command)

    def test_an_open_menu_does_not_keep_the_lock_out(self):
        """The menu belongs to an unprotected window, because clearing a window closes its menus anyway."""
        self.xlull.start(*PROTECT)
        self.session.neighbour.open_menu()
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.xlull.next("unlocked", confirmed=True)
