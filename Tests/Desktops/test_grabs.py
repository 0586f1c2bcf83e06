"""Something holds a grab, as a viewer does, and xlull has to break it."""

from application import Application
from desk import PROTECT, DeskTest, only_where
from programs import run
from waiting import until


class GrabTests(DeskTest):
    def assert_locks_over(self, name: str, is_maximised: bool = False) -> None:
        """A compositor that has missed a remap shows the window's last picture for good."""
        viewer = Application(self.screen, name, (24, 200, 232), 380, 120)
        self.addCleanup(viewer.quit)
        until("the window", viewer.shows)
        self.screen.settle()
        viewer.click()
        until("the focus", viewer.takes_key)
        if is_maximised:
            self.screen.press("F8")
            until("the whole screen", lambda: viewer.geometry()[2] > 700)
        self.screen.settle()

        def look() -> object:
            return viewer.geometry(), viewer.state(), self.screen.root_property("_NET_CLIENT_LIST_STACKING")

        before = look()
        self.xlull.start(*PROTECT)
        viewer.grab_keyboard()
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password(viewer)
        until("the focus", viewer.takes_key, limit=10)
        self.assertTrue(viewer.picture_follows(), "the picture is frozen")
        self.assertEqual(look(), before)

    def test_a_framed_window_lives_on(self):
        self.assert_locks_over("Framed")

    def test_a_maximised_window_lives_on(self):
        self.assert_locks_over("Framed", is_maximised=True)

    def test_a_window_with_its_own_title_bar_lives_on(self):
        self.assert_locks_over("Drawn")

    def test_a_maximised_window_with_its_own_title_bar_lives_on(self):
        self.assert_locks_over("Drawn", is_maximised=True)

    def test_a_cover_takes_the_grab_away_and_comes_off_again(self):
        records = self.session.records
        place = records.geometry()
        self.xlull.start(*PROTECT)
        records.grab_keyboard()
        run("xlull", "--clear")
        until("the keyboard to be free", lambda: not self.screen.is_keyboard_grabbed())
        until("the cover", lambda: not records.shows())
        self.assertFalse(records.takes_key())
        run("xlull", "--restore")
        self.await_records()
        self.assertTrue(records.picture_follows(), "the picture is frozen")
        self.assertEqual(records.geometry(), place)

    @only_where(lambda desktop: desktop.name in ("cinnamon", "gnome"))
    def test_the_shells_own_menu_does_not_keep_the_lock_out(self):
        self.xlull.start(*PROTECT)
        self.screen.press("Super_L")
        until("the shell's grab", self.screen.is_keyboard_grabbed)
        self.lock_through_xlull()
        self.assert_locked()
        run("xlull", "--unlock")
        until("the desk", self.session.reach_desk)
