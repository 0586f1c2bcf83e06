"""A cover under the desktop's compositor, which must go on painting everything else."""

import time

from application import Application
from desk import PROTECT, DeskTest
from programs import run
from waiting import until


class CoverTests(DeskTest):
    def protect_maximised_window(self, *flags: str) -> Application:
        chart = self.open_window("Chart")
        self.screen.press("F8")
        until("the whole screen", lambda: chart.geometry()[2] > 700)
        self.screen.settle()
        self.xlull.start("--protect", "class=Chart", *flags)
        return chart

    def test_a_new_window_shows_over_a_maximised_cover(self):
        chart = self.protect_maximised_window("--reveal", "unlock")
        run("xlull", "--clear")
        until("the cover", lambda: not chart.shows())
        self.screen.settle()
        notes = self.open_window("Notes", (232, 200, 24))
        self.screenshot("covered")
        self.assertTrue(notes.picture_follows(), "the picture is frozen")
        self.assertFalse(chart.shows())

    def test_a_window_shows_again_however_briefly_it_was_covered(self):
        for pause in range(0, 120, 4):
            self.xlull.start(*PROTECT)
            run("xlull", "--clear")
            time.sleep(pause / 1000)
            self.xlull.stop()
            until(f"the records after {pause} ms", self.session.records.shows, limit=10)

    def test_the_password_field_shows_over_a_maximised_cover(self):
        chart = self.protect_maximised_window()
        self.lock_screen.lock()
        until("the cover", lambda: self.xlull.status()["cleared"] == [chart.id])
        until("the password field", self.lock_screen.echoes_typing)
        self.screenshot("locked")
        self.lock_screen.enter_password(chart)
