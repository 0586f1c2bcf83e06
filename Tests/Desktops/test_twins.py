"""The same story is told twice, with the desktop alone and then with xlull, and must end in the same way."""

from collections.abc import Callable

from application import Application
from desk import PROTECT, DeskTest
from waiting import until


class TwinTests(DeskTest):
    def tell_story(self, first: Application, last: Application, lock: Callable[[], None]) -> dict[str, object]:
        for application in first, last:
            application.click()
            until(f"the focus on {application.name}", application.takes_key)
        earlier = self.session.keys()
        self.screen.press(*"before")
        until("the keys", lambda: "".join(last.keys()).endswith("before"))
        lock()
        self.lock_screen.assert_holds()
        self.lock_screen.enter_password()
        until("the records", self.session.records.shows)
        if self.desktop.name == "lxqt":
            # xscreensaver may keep its grab until the next input, which it then swallows.
            self.screen.nudge()
        self.screen.settle(1)
        self.screen.press(*"after")
        self.screen.settle()
        return {
            "active window": self.screen.root_property("_NET_ACTIVE_WINDOW")[:1],
            "focus": self.screen.focus(),
            "stacking": self.screen.root_property("_NET_CLIENT_LIST_STACKING"),
            "geometry": [first.geometry(), last.geometry()],
            "keys": {name: keys[len(earlier[name]) :] for name, keys in self.session.keys().items()},
        }

    def assert_twins_agree(self, first: Application, last: Application) -> None:
        self.maxDiff = None
        alone = self.tell_story(first, last, self.lock_screen.lock)
        self.xlull.start(*PROTECT)
        self.assertEqual(self.tell_story(first, last, self.lock_through_xlull), alone)

    def test_with_the_records_in_front(self):
        self.assert_twins_agree(self.session.neighbour, self.session.records)

    def test_with_the_records_behind(self):
        self.assert_twins_agree(self.session.records, self.session.neighbour)
