"""The desktop's lock screen as the reveal method of a sealed window."""

from desk import POLICY, PROTECT, DeskTest, only_where
from programs import run
from waiting import until


class SealTests(DeskTest):
    def test_the_password_lifts_a_users_seal(self):
        self.xlull.start(*PROTECT, "--reveal", "unlock")
        self.seal()
        self.lift_seal_by_click_and_password()

    def test_the_password_lifts_a_policys_seal(self):
        self.xlull.start(*POLICY)
        self.seal()
        self.lift_seal_by_click_and_password()

    @only_where(lambda desktop: desktop.name == "mate")
    def test_the_screensavers_unlock_lifts_no_seal_of_a_policy(self):
        self.xlull.start(*POLICY)
        self.lock_through_xlull()
        name = self.desktop.screensaver
        run("dbus-send", "--type=method_call", f"--dest={name}", "/" + name.replace(".", "/"), f"{name}.Unlock")
        self.xlull.next("unlocked", how="request")
        self.lock_screen.await_desk()
        self.assert_records_stay_sealed()
        self.lift_seal_by_click_and_password()

    @only_where(lambda desktop: desktop.unlocks_on_request)
    def test_a_call_that_ends_the_lock_screen_lifts_no_seal_of_a_policy(self):
        self.xlull.start(*POLICY)
        self.lock_through_xlull()
        name = self.desktop.screensaver
        # GNOME's shell answers under its own name too.
        service = "org.gnome.Shell" if self.desktop.name == "gnome" else name
        self.session.bus.call(service, "SetActive", "b", False, path="/" + name.replace(".", "/"), interface=name)
        self.xlull.next("unlocked", how="request")
        self.lock_screen.await_desk()
        self.assert_records_stay_sealed()
        self.lift_seal_by_click_and_password()

    @only_where(lambda desktop: desktop.name == "cinnamon")
    def test_the_password_of_a_lock_screen_that_starts_on_demand_lifts_a_policys_seal(self):
        """Cinnamon's screensaver exits by itself within a minute of its last use."""
        self.xlull.start(*POLICY)
        for lock in self.lock_through_xlull, self.lock_screen.lock:
            run("cinnamon-screensaver-command", "--exit")
            until("its end", lambda: not self.session.bus.owner(self.desktop.screensaver))
            self.seal()
            lock()
            self.await_proven_lock()
            self.lock_screen.enter_password()
            self.await_records()
