"""Something holds a grab, as a viewer does, and xlull has to break it."""

import os
import signal
import time

from application import Application
from desk import PROTECT, DeskTest, only_where
from programs import run
from waiting import until

under_mutter = only_where(lambda desktop: desktop.name in ("cinnamon", "gnome"))


class GrabTests(DeskTest):
    def look_at(self, window: Application) -> object:
        stacking = self.screen.root_property("_NET_CLIENT_LIST_STACKING")
        # Mutter can leave this state on a dialog's parent. The focus is judged by keys.
        states = window.state() - {"_NET_WM_STATE_FOCUSED"}
        return window.geometry(), states, window.workspace(), stacking

    def assert_locks_over(self, name: str, is_maximised: bool = False) -> None:
        """Locks over a window that grabs the keyboard, and checks that the window is unharmed.

        A compositor that has missed a remap would show the window's last picture for good.
        """
        viewer = self.open_window(name)
        size = viewer.geometry()[2:]
        if is_maximised:
            self.screen.press("F8")
            until("the whole screen", lambda: viewer.geometry()[2] > 700)
        self.screen.settle()
        before = self.look_at(viewer)
        self.xlull.start(*PROTECT)
        viewer.grab_keyboard()
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password(viewer)
        until("the focus", viewer.takes_key, limit=10)
        self.assertTrue(viewer.picture_follows(), "the picture is frozen")
        self.assertEqual(self.look_at(viewer), before)
        if is_maximised:
            self.screen.press("F8")
            until("the window's own size", lambda: viewer.geometry()[2:] == size, limit=10)

    def assert_locks_over_background(self, prompt: Application) -> None:
        """Locks over an unfocused prompt. A prompt that has been denied the focus may still grab."""
        self.screen.settle()
        self.session.records.click()
        self.await_records()
        self.screen.settle()
        self.xlull.start(*PROTECT)
        prompt.grab_keyboard_unfocused()
        # KWin 5 marks a window that grabs without the focus as wanting attention.
        self.screen.settle()
        before = self.look_at(prompt)
        self.lock_through_xlull()
        self.assert_locked()
        self.lock_screen.enter_password()
        self.await_records()
        self.assertEqual(self.look_at(prompt), before)

    def test_a_framed_window_lives_on(self):
        self.assert_locks_over("Framed")

    def test_a_maximised_window_lives_on(self):
        self.assert_locks_over("Framed", is_maximised=True)

    def test_a_window_with_its_own_title_bar_lives_on(self):
        self.assert_locks_over("Drawn")

    def test_a_maximised_window_with_its_own_title_bar_lives_on(self):
        self.assert_locks_over("Drawn", is_maximised=True)

    def test_an_unfocused_window_with_its_own_title_bar_stays_behind(self):
        self.assert_locks_over_background(self.open_window("Drawn"))

    def test_a_window_keeps_its_modal_dialog(self):
        prompt = self.open_window("Drawn")
        before = self.screen.root_property("_NET_CLIENT_LIST")
        self.screen.press("F5")
        until("the dialog", lambda: self.screen.root_property("_NET_CLIENT_LIST") != before)
        self.assert_locks_over_background(prompt)

    def test_a_bystander_is_left_alone(self):
        prompt = self.open_window("Drawn")
        bystander = self.open_window("DrawnToo")
        mappings = bystander.reports("mapped")
        self.assert_locks_over_background(prompt)
        self.assertEqual(bystander.reports("mapped"), mappings)

    def test_a_framed_bystander_is_not_resized(self):
        bystander = self.open_window("Framed")
        prompt = self.open_window("Drawn")
        sizes = bystander.reports("size")
        self.assert_locks_over_background(prompt)
        self.assertEqual({tuple(size) for size in bystander.reports("size")[len(sizes) - 1 :]}, {tuple(sizes[-1])})

    @under_mutter
    def test_it_locks_from_an_empty_workspace(self):
        prompt = self.open_window("Drawn")
        self.xlull.start(*PROTECT)
        run("xdotool", "set_desktop", "1")
        self.undos.append("xdotool set_desktop 0")
        until("the window to go", lambda: not prompt.shows())
        self.screen.settle()
        prompt.grab_keyboard_unfocused()
        self.lock_through_xlull()
        run("xlull", "--unlock")
        self.xlull.next("restored")
        self.assertEqual(prompt.workspace(), [0])

    def test_no_key_passes_the_cover_of_a_window_with_its_own_title_bar(self):
        window = self.open_window("Drawn")
        self.xlull.start("--protect", "class=Drawn")
        run("xlull", "--clear")
        until("the cover", lambda: not window.shows())
        for key in "k", "h":
            self.assertFalse(window.takes_key(key))
        self.screen.press("Return")
        until("the window", window.shows)
        self.assertTrue(window.takes_key())

    def test_a_cover_takes_both_grabs_from_a_viewer(self):
        viewer = self.open_window("Drawn")
        self.xlull.start("--protect", "class=Drawn")
        self.screen.press("F4")
        until("the grab", self.screen.is_keyboard_grabbed)
        run("xlull", "--clear")
        until("the keyboard to be free", lambda: not self.screen.is_keyboard_grabbed())
        self.assertFalse(viewer.takes_key())
        viewer.click()
        until("the window", viewer.shows)

    def test_a_cover_takes_the_grab_from_an_unfocused_window(self):
        prompt = self.open_window("Drawn")
        self.session.records.click()
        self.await_records()
        self.xlull.start("--protect", "class=Drawn")
        prompt.grab_keyboard_unfocused()
        run("xlull", "--clear")
        until("the keyboard to be free", lambda: not self.screen.is_keyboard_grabbed())
        until("the focus on the records", self.session.records.takes_key, limit=10)

    @under_mutter
    def test_a_minimised_window_stays_minimised(self):
        prompt = self.open_window("Drawn")
        self.screen.press("F7")
        until("the window to go", lambda: not prompt.shows())
        self.assert_locks_over_background(prompt)

    @under_mutter
    def test_a_window_stays_on_its_workspace(self):
        prompt = self.open_window("Drawn")
        self.screen.press("F6")
        until("the window to go", lambda: not prompt.shows())
        self.assert_locks_over_background(prompt)

    @under_mutter
    def test_a_picture_lives_on_though_the_compositor_is_late(self):
        records = self.session.records
        place = records.geometry()
        self.xlull.start(*PROTECT)
        records.grab_keyboard()
        shell = self.session.bus.owner("org.Cinnamon") or self.session.bus.owner("org.gnome.Shell")
        os.kill(shell, signal.SIGSTOP)
        try:
            run("xlull", "--clear")
            until("the keyboard to be free", lambda: not self.screen.is_keyboard_grabbed())
            time.sleep(2)
        finally:
            os.kill(shell, signal.SIGCONT)
        until("the cover", lambda: not records.shows())
        run("xlull", "--restore")
        self.await_records()
        self.assertTrue(records.picture_follows(), "the picture is frozen")
        until("the old size", lambda: records.geometry() == place)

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

    @under_mutter
    def test_the_shells_own_menu_does_not_keep_the_lock_out(self):
        self.xlull.start(*PROTECT)
        self.screen.press("Super_L")
        until("the shell's grab", self.screen.is_keyboard_grabbed)
        self.lock_through_xlull()
        self.assert_locked()
        run("xlull", "--unlock")
        until("the desk", self.session.reach_desk)
