"""What every test does at the guest's desk: log in, start xlull, read its journal, and look at the screen."""

import json
import shlex
import time
import unittest
from pathlib import Path
from typing import ClassVar

from guest import Guest, until

CHECKOUT = Path(__file__).parents[2]
SCREENSHOTS = CHECKOUT / ".build/machine/screenshots"
RECORDS_COLOUR = bytes.fromhex("ff00ff")
NEIGHBOUR_COLOUR = bytes.fromhex("00ff00")
# The colour of the frame round the greeter's focused field.
GREETER_COLOUR = bytes.fromhex("3584e4")
PASSWORD = "secret"
XFCE = "xfce"
I3 = "i3"

Fields = dict[str, object]


class DeskTest(unittest.TestCase):
    """Tests that follow each other share a session if they want the same desktop, since a log-in takes long."""

    guest: ClassVar[Guest]
    # The desktop of the running session, if the next test can reuse that session.
    reusable: ClassVar[str | None] = None

    def setUp(self) -> None:
        self.guest.run("rm -f /etc/xlull/policy.conf; mkdir -p /etc/xlull")
        self.configure()
        self.cursor = self.guest.run("logger A test begins; journalctl --sync; journalctl -n 0 --show-cursor").split(
            "cursor: "
        )[1]
        self.seen = 0

    def run(self, result: unittest.TestResult | None = None) -> unittest.TestResult | None:
        assert result is not None
        failures = len(result.failures + result.errors)
        super().run(result)
        if len(result.failures + result.errors) > failures:
            DeskTest.reusable = None
            self.screenshot("failed")
            if self.guest.is_asleep():
                self.guest.wake()
                self.guest.await_resume()
        return result

    def user(self, command: str) -> str:
        return self.guest.run(command, in_session=True)

    def launch(self, command: str) -> None:
        self.user(f"{command} >>~/.xsession-errors 2>&1 &")

    # Sessions

    def log_out(self) -> None:
        """Ends the session and resets the user's home, which keeps only an i3 configuration and entries that stop the
        two screensavers from starting.
        """
        DeskTest.reusable = None
        self.guest.run("""
            systemctl stop lightdm
            loginctl disable-linger tester
            pkill -KILL -u tester || true
            systemctl stop user-1000.slice
            systemctl --global --quiet disable xlull.service
            rm -rf /home/tester /tmp/session-environment /etc/xdg/autostart/xlull.desktop /etc/X11/Xsession.d/*xlull*
            rm -rf /var/lib/lightdm/.cache/lightdm-gtk-greeter /var/cache/lightdm/dmrc/*
            mkdir -p /home/tester/.config/i3 /home/tester/.config/autostart
            cd /home/tester/.config
            printf '# i3 config file (v4)\\nfont pango:mono 8\\n' >i3/config
            for name in light-locker xscreensaver; do
                printf '[Desktop Entry]\\nHidden=true\\n' >autostart/$name.desktop
            done
            chown -R tester: /home/tester
            """)

    def before_log_in(self, script: str) -> None:
        self.guest.run(f"runuser -l tester -c {shlex.quote('set -e; ' + script)}")

    def log_in(self, desktop: str) -> None:
        seat = f"[Seat:*]\nautologin-user=tester\nautologin-session={desktop}\nuser-session={desktop}\n"
        self.guest.write("/etc/lightdm/lightdm.conf", seat)
        self.guest.run("systemctl stop lightdm; rm -f /tmp/session-environment; systemctl reset-failed")
        self.guest.run("systemctl start lightdm")
        self.await_desktop()

    def await_desktop(self) -> None:
        has_manager = "xprop -root _NET_SUPPORTING_WM_CHECK | grep 'window id'"
        until("the window manager", lambda: self.guest.succeeds(has_manager, in_session=True), limit=400)

    def sit_down(self, desktop: str = I3) -> None:
        """Provides an open desk with the records window, a neighbour window, and no xlull."""
        if DeskTest.reusable == desktop:
            self.user("xlull --exit || test $? = 3")
        else:
            self.log_out()
            self.log_in(desktop)
            self.open_windows()
        DeskTest.reusable = desktop

    def open_windows(self) -> None:
        self.launch(f"xterm -class Neighbour -bg '#{NEIGHBOUR_COLOUR.hex()}' -geometry +700+100 -e sh -c 'cat >typed'")
        self.launch(f"xterm -class Records -bg '#{RECORDS_COLOUR.hex()}' -geometry +50+100 -e sh -c 'cat >typed'")
        self.await_desk()

    def session(self, name: str) -> str:
        """Returns one of logind's properties of the session."""
        return self.user(f"loginctl show-session $XDG_SESSION_ID --value -p {name}")

    def go_to_console(self) -> None:
        self.guest.press("ctrl-alt-f2")
        until("the console", lambda: self.session("Active") == "no")

    def await_greeter(self) -> None:
        """Waits until the greeter asks for the password."""
        is_active = "loginctl show-session $(loginctl show-seat seat0 --value -p ActiveSession) -p Class | grep greeter"
        until("the greeter", lambda: self.guest.succeeds(is_active))
        # After a lock the greeter blanks the screen, so a key has to wake it.
        until("the greeter's box", lambda: self.guest.press("shift") or self.guest.look().shows(GREETER_COLOUR))
        time.sleep(3)

    def come_back(self) -> None:
        """Switches back to the session's VT. Keys on a console or at a greeter never reach the session's X server."""
        self.guest.press("ctrl-alt-f" + self.session("VTNr"))
        until("the session", lambda: self.session("Active") == "yes")

    # xlull

    def configure(self, *lines: str) -> None:
        settings = ["audit-log = syslog", "protect = class=Records", "locker = i3lock -n -c 202020", *lines]
        self.guest.write("/etc/xdg/xlull/xlull.conf", "\n".join(settings) + "\n")

    def start(self, *lines: str, program: str = "xlull") -> None:
        self.configure(*lines)
        self.launch(program)
        self.next("started")
        if "on-sleep" not in "".join(lines):
            until("xlull's hold on sleep", lambda: self.guest.succeeds("systemd-inhibit --list | grep xlull"))

    def status(self) -> Fields:
        """Returns the daemon's status, which is empty if no daemon runs."""
        result = self.guest.attempt("xlull --status --json", in_session=True)
        return dict(json.loads(result.output)) if result.status == 0 else {}

    def events(self) -> list[Fields]:
        """Returns the events of this test, from the journal."""
        lines = self.guest.run(f"journalctl -q -t xlull -o cat --cursor '{self.cursor}'").splitlines()
        return [json.loads(line) for line in lines if line.startswith("{")]

    def story(self) -> list[object]:
        return [event["event"] for event in self.events()]

    def next(self, name: str, /, **fields: object) -> Fields:
        """Waits for an event with this name and these fields, later than the last event that was waited for."""
        wanted = fields | {"event": name}

        def find() -> Fields | None:
            for index, event in list(enumerate(self.events()))[self.seen :]:
                if wanted.items() <= event.items():
                    self.seen = index + 1
                    return event
            return None

        try:
            return until(str(wanted), find)
        except AssertionError as error:
            raise AssertionError(f"{error}, in:\n" + "\n".join(map(json.dumps, self.events()))) from None

    def await_proven_lock(self) -> None:
        until("a proven lock", lambda: self.status().get("confirmed"))

    def type_password(self) -> None:
        """Presses Shift and then types the password, because the first key may only wake the locker."""
        self.guest.press("shift")
        time.sleep(3)
        self.guest.type(PASSWORD + "\n")

    def unlock(self) -> None:
        self.type_password()
        self.next("unlocked", confirmed=True)
        self.await_desk()

    # The screen

    def shows_desk(self) -> bool:
        picture = self.guest.look()
        return picture.shows(RECORDS_COLOUR) or picture.shows(NEIGHBOUR_COLOUR)

    def await_desk(self) -> None:
        for colour in RECORDS_COLOUR, NEIGHBOUR_COLOUR:
            until(f"a window of #{colour.hex()}", lambda colour=colour: self.guest.look().shows(colour))

    def assert_desk_stays_hidden(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            self.assertFalse(self.shows_desk(), "the desk shows")
            time.sleep(0.02)

    def screenshot(self, name: str) -> None:
        self.guest.save_screenshot(SCREENSHOTS / f"{self.id().split('.')[-1].removeprefix('test_')}-{name}.png")
