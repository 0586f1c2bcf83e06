"""The desktop's lock screen is the way back to a sealed window."""

from desk import POLICY, PROTECT, DeskTest


class SealTests(DeskTest):
    def test_the_password_lifts_a_users_seal(self):
        self.xlull.start(*PROTECT, "--reveal", "unlock")
        self.seal()
        self.lift_seal_by_click_and_password()

    def test_the_password_lifts_a_policys_seal(self):
        self.xlull.start(*POLICY)
        self.seal()
        self.lift_seal_by_click_and_password()
