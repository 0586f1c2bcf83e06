"""The manual's ways of starting, and a session's end."""

import time

from desk import I3, PASSWORD, XFCE, DeskTest
from guest import until
from manual import docs_example, man_example

AUTOSTART = "ln -s /usr/share/xlull/xlull.desktop ~/.config/autostart/"


class SessionTests(DeskTest):
    def setUp(self):
        super().setUp()
        self.log_out()

    def await_daemon(self, other_than=None):
        return until("a daemon", lambda: (pid := self.status().get("pid")) != other_than and pid)

    def check_daemon(self):
        """Checks that the daemon runs, is restarted when it is killed, and serves this session."""
        first = self.await_daemon()
        self.user(f"kill -KILL {first}")
        self.await_daemon(other_than=first)
        until("xlull's hold on sleep", lambda: self.guest.succeeds("systemd-inhibit --list | grep xlull"))
        self.user("loginctl lock-session $XDG_SESSION_ID")
        self.await_proven_lock()
        self.assertEqual(self.session("LockedHint"), "yes")
        self.type_password()
        until("the unlock", lambda: self.status()["state"] == "active")
        # Each extra keeper has an xlull on standby. Only one xlull may serve the display and hold a sleep inhibitor.
        keepers = int(self.guest.attempt("pgrep -cx keeper").output)
        self.assertEqual(len(self.guest.run("pgrep -xf '[^ ]*xlull'").split()), max(keepers, 1))
        self.assertEqual(self.guest.run("systemd-inhibit --list | grep -c xlull"), "1")

    def await_no_daemon(self):
        until("xlull and its keeper to end", lambda: not self.guest.succeeds("pgrep -x 'xlull|keeper'"))

    def test_xfce_with_all_ways_at_once_and_after_the_display_manager_restarts(self):
        self.guest.run(docs_example("administrators.md", "Xsession.d"))
        self.before_log_in(AUTOSTART)
        self.guest.run("systemctl --global enable xlull.service; loginctl enable-linger tester")
        self.log_in(XFCE)
        until("both keepers", lambda: self.guest.attempt("pgrep -cx keeper").output not in ("0", "1"), limit=400)
        self.check_daemon()
        self.log_in(XFCE)
        self.check_daemon()
        self.screenshot("desktop")
        self.assertNotIn("lock-failed", self.story())

    def test_xfce_autostart(self):
        self.before_log_in(AUTOSTART)
        self.log_in(XFCE)
        self.check_daemon()

    def test_xfce_locks_during_and_after_alt_tab(self):
        self.log_in(XFCE)
        self.open_windows()
        self.start()
        self.addCleanup(self.guest.hold, "alt", is_down=False)
        for is_asked_during in True, False:
            # The switcher holds the keyboard while Alt is down. If it closes under the pointer, with no window beneath
            # it, xfwm4 keeps the keyboard even then.
            self.guest.point(0.5, 0.55)
            self.guest.hold("alt", is_down=True)
            self.guest.press("tab")
            time.sleep(5)
            if is_asked_during:
                self.user("xlull --lock")
            self.guest.hold("alt", is_down=False)
            if not is_asked_during:
                time.sleep(3)
                self.assertFalse(self.guest.succeeds("i3lock -n", in_session=True), "xfwm4 has let go by itself")
                self.user("xlull --lock")
            self.await_proven_lock()
            self.assert_desk_stays_hidden(2)
            self.unlock()

    def test_i3_and_a_second_log_in(self):
        self.before_log_in(man_example("i3/config"))
        self.guest.run("loginctl enable-linger tester")
        self.log_in(I3)
        self.check_daemon()
        self.guest.press("meta_l-pause")
        self.next("disabled")

        self.guest.run("rm /tmp/session-environment; i3-msg -s /run/user/1000/i3/ipc-socket.* exit || true")
        self.await_greeter()
        self.await_no_daemon()
        self.guest.type("tester\t")
        # The greeter empties the second field when PAM asks for the password.
        time.sleep(10)
        self.guest.type(PASSWORD + "\n")
        self.await_desktop()
        self.check_daemon()

    def test_openbox(self):
        self.before_log_in("mkdir .config/openbox; echo 'xlull-start &' >.config/openbox/autostart")
        self.log_in("openbox")
        self.check_daemon()
        self.user("xlull --exit")
        self.await_no_daemon()

    def test_startx(self):
        self.before_log_in("echo 'exec /etc/X11/Xsession i3' >.xinitrc\n" + man_example(".xinitrc"))
        self.log_in_on_console()
        self.guest.type("startx\n")
        self.await_desktop()
        self.check_daemon()
        self.user("i3-msg exit || true")
        self.await_no_daemon()

    def test_the_unit_runs_where_the_desktop_starts_its_target_and_check_says_when_not(self):
        self.log_in(I3)
        self.user(man_example("systemctl --user enable"))
        self.assertIn("xlull.service is enabled, but", self.guest.attempt("xlull --check", in_session=True).output)
        target = "[Unit]\nBindsTo=graphical-session.target\n"
        self.guest.write("~/.config/systemd/user/desktop.target", target, in_session=True)
        self.user("systemctl --user daemon-reload; systemctl --user start desktop.target")
        self.check_daemon()

    def test_log_off_ends_the_session_of_the_display_and_no_other(self):
        self.log_in_on_console()
        self.guest.run("ssh -f -o StrictHostKeyChecking=no tester@localhost sleep 1000")
        others = self.sessions()
        self.assertEqual(len(others), 2)
        self.log_in(I3)
        self.open_windows()
        # xlull is started from the remote log-in, so its process belongs to that session and not to the display's.
        self.configure("logoff-after = 10s")
        self.guest.run("ssh -f tester@localhost DISPLAY=:0 xlull")
        self.next("started")
        ours = self.session("Id")
        self.user("xlull --lock")
        self.next("logoff")
        self.assert_desk_stays_hidden(10)
        self.next("stopped")
        until("the session's end", lambda: ours not in self.sessions())
        self.assertLessEqual(others, self.sessions())
        self.assert_story_ends_with_log_off()

    def test_log_off_tells_of_no_unlock(self):
        self.before_log_in(man_example("i3/config"))
        self.configure("logoff-after = 10s")
        self.log_in(I3)
        self.await_daemon()
        self.open_windows()
        self.user("xlull --lock")
        self.next("logoff")
        self.assert_desk_stays_hidden(10)
        self.await_greeter()
        self.await_no_daemon()
        self.assert_story_ends_with_log_off()

    def assert_story_ends_with_log_off(self):
        """The records' window may close before the daemon ends."""
        self.assertEqual([event for event in self.story() if event != "closed"][-2:], ["logoff", "stopped"])

    def sessions(self):
        return set(self.guest.run("loginctl --no-legend | awk '$3 == \"tester\" { print $1 }'").split())

    def log_in_on_console(self):
        self.guest.press("ctrl-alt-f3")
        for prompt, answer in ("login:", "tester"), ("Password:", PASSWORD), (r"tester@guest:~\$", None):
            until(prompt, lambda prompt=prompt: self.guest.succeeds(f"grep -a '{prompt}' /dev/vcs3"))
            if answer:
                self.guest.type(answer + "\n")
