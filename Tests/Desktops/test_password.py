"""`reveal = password` with the real polkit and the desktop's own agent, and the prompt of a lock that a click starts."""

import time

from account import PASSWORD
from desk import PROTECT, DeskTest, only_where
from programs import attempt, run
from waiting import never, until


def is_asking() -> bool:
    """True if polkit's agent is waiting for a password. Its helper process runs for exactly that long."""
    return attempt("pgrep", "-x", "polkit-agent-he").returncode == 0


class PasswordTests(DeskTest):
    def ask(self, *protect: str) -> None:
        self.xlull.start(*(protect or PROTECT), "--reveal", "password")
        self.seal()
        self.screen.settle()
        self.session.records.click()
        self.await_prompt()

    def await_prompt(self) -> None:
        until("the agent's prompt", is_asking)
        self.screen.settle(1.5)

    def close_agents_leftovers(self) -> None:
        for _ in range(0 if self.desktop.has_tidy_agent else 2):
            self.screen.settle(1)
            self.screen.press("Escape")

    @only_where(lambda desktop: desktop.has_tidy_agent)
    def test_a_wrong_password_keeps_the_cover_and_the_right_one_lifts_it(self):
        self.ask()
        self.screenshot("asking")
        keys = self.session.keys()
        self.screen.press(*"wrong", "Return")
        # PAM pauses after a wrong password.
        never("the records show", self.session.records.shows, 5)
        self.screenshot("refused")
        self.await_prompt()
        self.screen.press(*PASSWORD, "Return")
        self.xlull.next("login", succeeded=True)
        until("the records", self.session.records.shows)
        self.assertEqual(self.session.keys(), keys)
        self.await_records()
        self.assertNotIn("locking", self.xlull.story())
        self.assertNotIn("polkit", attempt("xlull", "--check").stderr)

    def test_a_prompt_that_is_dismissed_leaves_the_desk_usable_and_nothing_is_remembered(self):
        self.ask()
        self.screen.press(*PASSWORD, "Return")
        until("the records", self.session.records.shows)
        self.seal()
        self.screen.settle()
        self.session.records.click()
        self.await_prompt()
        self.screen.press("Escape")
        self.close_agents_leftovers()
        self.xlull.next("login", succeeded=False)
        self.screen.settle()
        self.assertFalse(self.session.records.shows())
        self.assertTrue(self.session.neighbour.shows())
        self.assertNotIn("locking", self.xlull.story())
        run("xlull", "--restore")

    def test_a_rule_for_every_window_does_not_cover_the_prompt(self):
        self.ask("--protect", "class=*")
        self.screenshot("asking")
        self.screen.press(*PASSWORD, "Return")
        until("the records", self.session.records.shows)

    def test_a_lock_during_the_prompt_shows_nothing_and_ends_the_prompt(self):
        self.ask()
        self.screen.press(*PASSWORD)
        self.lock_through_xlull()
        self.xlull.next("login", succeeded=False)
        if self.desktop.has_tidy_agent:
            until("the end of the prompt", lambda: not is_asking())
        self.assert_locked()
        self.assertNotIn("restored", self.xlull.story())
        self.lock_screen.enter_password()
        self.close_agents_leftovers()
        self.await_records()

    def test_the_lock_screen_that_a_click_starts_takes_the_first_key(self):
        self.xlull.start(*PROTECT, "--reveal", "unlock")
        self.seal()
        self.screen.settle()
        self.session.records.click()
        self.await_proven_lock()
        time.sleep(2)
        self.screenshot("prompt")
        self.screen.press(*PASSWORD, "Return")
        self.await_records()
