"""Measures how much a real program's grab delays the lock, compared with a desk where nothing is grabbed."""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from datetime import datetime

from stage import FIXTURES, Stage, until

TRIALS = 21


class Desk(Stage):
    """A stage with openbox, a GTK window, and xlull with i3lock."""

    def __init__(self) -> None:
        super().__init__()
        self.start("openbox", "--sm-disable", "--startup", f"touch {self.home}/managed")
        assert until((self.home / "managed").exists), "openbox did not start"
        os.mkfifo(self.home / "orders")
        self.start("/usr/bin/python3", "-B", str(FIXTURES / "app.py"), "gtk", "Record", str(self.home / "orders"))
        self.point_at("--name", "Record")
        self.start_locker("xlull", 600, self.script("exec i3lock -n"), "--audit-log", str(self.home / "audit"))
        assert until(lambda: "started" in self.read("audit")), "xlull did not start"

    def point_at(self, *search: str) -> None:
        focus = ["windowactivate", "--sync", "%1", "mousemove", "--window", "%1", "150", "120"]
        assert self.run("xdotool", "search", "--sync", "--onlyvisible", *search, *focus) == 0, f"no window {search}"

    def proofs(self) -> list[float]:
        events = map(json.loads, self.read("audit").splitlines())
        proofs = [each for each in events if each["event"] == "locked" and each["confirmed"]]
        return [datetime.fromisoformat(each["time"]).timestamp() for each in proofs]

    def time_lock(self) -> float:
        """Returns the milliseconds from the request to lock until the lock is proven."""
        time.sleep(0.3)
        count = len(self.proofs())
        asked = time.time()
        self.request("lock")
        assert until(lambda: len(self.proofs()) > count, limit=5), self.read("xlull")
        self.x.release_button()
        self.request("unlock")
        assert until(lambda: not self.processes("i3lock")), "i3lock stayed"
        time.sleep(0.3)
        return (self.proofs()[-1] - asked) * 1000


def open_menu(desk: Desk) -> None:
    (desk.home / "orders").write_text("menu\n")
    assert until(desk.x.is_keyboard_grabbed, limit=5), "the menu has no grab"


def hold_button(desk: Desk) -> None:
    desk.x.hold_button()


def enter_viewer(desk: Desk) -> None:
    if not desk.processes("Xephyr"):
        desk.start("Xephyr", "-displayfd", "1", "-screen", "400x300", "-nolisten", "tcp")
    desk.point_at("--class", "Xephyr")
    # Ctrl+Shift toggles Xephyr's grab. Xephyr does not notice that its last grab was broken, so two presses may be
    # needed.
    for _ in range(2):
        desk.run("xdotool", "key", "ctrl+shift")
        if until(desk.x.is_keyboard_grabbed, limit=0.3):
            return
    raise AssertionError("Xephyr has no grab")


OBSTACLES: dict[str, Callable[[Desk], None]] = {
    "A free desk": lambda _: None,
    "A GTK menu": open_menu,
    "A held button": hold_button,
    "Xephyr's grabs": enter_viewer,
}


def table() -> Iterator[list[str]]:
    yield ["i3lock is up over", "Median", "Slowest", "Later than on a free desk"]
    medians: list[float] = []
    for name, obstruct in OBSTACLES.items():
        times = []
        with Desk() as desk:
            for _ in range(TRIALS):
                obstruct(desk)
                times.append(desk.time_lock())
        medians.append(statistics.median(times))
        delay = f"{medians[-1] - medians[0]:.0f} ms" if len(medians) > 1 else "–"
        yield [name, f"{medians[-1]:.0f} ms", f"{max(times):.0f} ms", delay]
