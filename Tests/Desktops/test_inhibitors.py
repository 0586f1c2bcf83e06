"""A browser reports its playback to the desktop, and not to xlull."""

import time

from desk import DeskTest, only_where
from desktops import Setting
from firefox import FILM, MUSIC, Playback
from programs import run
from waiting import never, until


class InhibitorTests(DeskTest):
    def play_and_leave(self, reason: str, *settings: str) -> Playback:
        """The user leaves once the desktop knows of the playback, and from then on the timeout is 2 seconds."""
        self.xlull.start()
        playback = Playback(reason)
        self.addCleanup(playback.quit)
        time.sleep(self.desktop.inhibitor_delay + 1)
        self.screen.nudge()
        run("xlull", "--set", "--timeout", "2s", *settings)
        return playback

    def assert_stays_open(self, seconds: float) -> None:
        never("the film was interrupted", lambda: "timeout" in self.xlull.story(), seconds)
        self.assertTrue(self.lock_screen.shows_desk())

    def test_a_film_holds_the_timeout_until_it_ends(self):
        film = self.play_and_leave(FILM)
        self.assert_stays_open(5)
        film.stop()
        self.await_proven_lock()

    @only_where(lambda desktop: desktop.name == "xfce")
    def test_a_film_that_xlull_is_told_of_holds_the_desktops_timer_too(self):
        """A minute is the shortest timeout that Xfce takes."""
        query = "xfconf-query -c xfce4-screensaver -p /saver/idle-activation/delay --create -t int -s"
        self.change(Setting(f"{query} 1", f"{query} 5"))
        film = self.play_and_leave(FILM, "--timeout", "1h")
        never("the film was interrupted", self.lock_screen.is_active, 75)
        film.stop()
        until("the desktop's timer", self.lock_screen.is_active, 90)

    def test_a_film_ends_with_its_player(self):
        film = self.play_and_leave(FILM)
        self.assert_stays_open(3)
        film.crash()
        self.await_proven_lock()

    def test_music_does_not_hold_the_timeout(self):
        self.play_and_leave(MUSIC)
        self.await_proven_lock()

    def test_the_ceiling_caps_a_film(self):
        self.play_and_leave(FILM, "--max-inhibit", "6s")
        self.assert_stays_open(3.5)
        self.await_proven_lock()
