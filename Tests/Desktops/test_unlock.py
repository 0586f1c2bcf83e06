"""`xlull --unlock`. On Plasma and GNOME the process that holds the lock is the session, and must not be ended."""

from desk import POLICY, PROTECT, DeskTest, only_where
from programs import attempt, run


class UnlockTests(DeskTest):
    def service_owners(self) -> dict[str, int | None]:
        return {name: self.session.bus.owner(name) for name in self.desktop.services}

    @only_where(lambda desktop: desktop.unlocks_on_request)
    def test_it_opens_the_desk_and_ends_no_service(self):
        self.xlull.start(*PROTECT)
        self.lock_through_xlull()
        owners = self.service_owners()
        run("xlull", "--unlock")
        self.xlull.next("unlocked", how="request")
        self.lock_screen.await_desk()
        self.await_records()
        self.assertEqual(self.service_owners(), owners)

    @only_where(lambda desktop: not desktop.unlocks_on_request)
    def test_it_fails_and_leaves_the_lock_and_the_session(self):
        self.xlull.start(*PROTECT)
        self.lock_through_xlull()
        owners = self.service_owners()
        self.assertEqual(attempt("xlull", "--unlock").returncode, 1)
        self.assert_locked()
        self.assertEqual(self.service_owners(), owners)
        self.assertNotIn("unlocked", self.xlull.story())

    @only_where(lambda desktop: desktop.unlocks_on_request)
    def test_it_lifts_no_seal_of_a_policy(self):
        self.xlull.start(*POLICY)
        self.lock_through_xlull()
        run("xlull", "--unlock")
        self.lock_screen.await_desk()
        self.assert_records_stay_sealed()
        self.lift_seal_by_click_and_password()
