"""How long the desk shows, and how many keys reach it, from the moment a lock is due."""

import json
import random
import signal
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

from stage import BIN, LOGIND, PROGRAMS, Stage, signal_process, until

# A point in the holder's red window, beside its menu.
SPOT = (750, 540)
RED = 0xFF0000
# The seconds to watch for. This is longer than a blocked i3lock goes on retrying its grab.
WATCH = 5.0
KEY_INTERVAL = 0.01
I3LOCK = "exec i3lock -n -c 000080"
LOCKERS = {"i3lock": I3LOCK, "xsecurelock": "exec xsecurelock"}
OBSTACLES = {"menu": "a browser's menu", "button": "a held button", "viewer": "a viewer's grab"}
ROUNDS = 1000


@dataclass
class Exposure:
    seconds: float
    keys: int
    is_locked: bool

    def __str__(self) -> str:
        return f"{self.seconds * 1000:.0f} ms, {self.keys} keys" + ("" if self.is_locked else "; open")


class Desk(Stage):
    """A stage with openbox, a focused red window that logs its keys, and one of PROGRAMS with a lock script."""

    def __init__(self, program: str, script: str, holder: str = "menu") -> None:
        super().__init__(buses=True)
        self.program = program
        self.start("openbox", "--sm-disable", "--startup", f"touch {self.home}/managed")
        assert until((self.home / "managed").exists), "openbox did not start"
        self.start("holder", holder, log="keys")
        assert until(lambda: self.x.pixel(*SPOT) == RED), "the window did not show"
        self.x.move_to(*SPOT)
        self.x.click(1)
        flags = ["--audit-log", str(self.home / "audit")]
        self.daemon = self.start_locker(program, 600, self.script(f"ulimit -c 0\n{script}"), *flags)
        time.sleep(1.5)

    def ask_for_lock(self) -> None:
        if self.program == "xidle":
            self.daemon.send_signal(signal.SIGUSR1)
        elif self.program == "xss-lock":
            self.start("xset", "s", "activate")
        else:
            self.start(self.program, "--lock" if self.program == "xlull" else "-locknow")

    def has_locker(self) -> bool:
        return any(self.processes(name) for name in LOCKERS) and self.x.is_keyboard_grabbed()

    def watch(self, begin: Callable[[], object]) -> Exposure:
        """Calls `begin`, and then samples the screen about once a millisecond and types, as a passer-by would."""
        shown = 0.0
        begin()
        start = last = typed = time.monotonic()
        while last - start < WATCH:
            is_red = self.x.pixel(*SPOT) == RED
            now = time.monotonic()
            shown += now - last if is_red else 0
            last = now
            if now - typed >= KEY_INTERVAL:
                self.x.tap_z()
                typed = now
            time.sleep(0.0005)
        return Exposure(shown, self.read("keys").count("key z"), self.has_locker())

    def proven_at(self) -> float:
        """Returns the time of the lock's proof according to xlull's audit log, in seconds since 1970."""
        events = map(json.loads, self.read("audit").splitlines())
        proofs = [each for each in events if each["event"] == "confirmed" or each.get("confirmed")]
        return datetime.fromisoformat(proofs[0]["time"]).timestamp() if proofs else float("inf")


def crash(program: str, script: str) -> str:
    with Desk(program, script) as desk:
        # xautolock loses some requests.
        for _ in range(3):
            desk.ask_for_lock()
            if until(desk.has_locker, limit=4):
                break
        assert desk.has_locker(), f"{program} did not lock"
        time.sleep(1)
        pids = desk.processes("i3lock")

        def break_locker() -> None:
            for pid in pids:
                signal_process(pid, signal.SIGSEGV)

        return str(desk.watch(break_locker))


def daemons_crash(is_lockers_too: bool) -> str:
    """Crashes the daemon under xlull-start, and returns how much was exposed.

    With `is_lockers_too` the screen is locked and the locker crashes too. Otherwise the holder's window is cleared.
    """
    with Desk("xlull-start", I3LOCK) as desk:
        assert desk.run("xlull", "--set", "--protect", "title=Holder") == 0
        assert desk.run("xlull", "--lock" if is_lockers_too else "--clear") == 0
        time.sleep(1)
        pids = desk.processes("xlull") + desk.processes("i3lock")

        def break_all() -> None:
            for pid in pids:
                signal_process(pid, signal.SIGSEGV)

        exposure = desk.watch(break_all)
        assert set(desk.processes("xlull")) - set(pids), "no successor came"
        exposure.is_locked = exposure.is_locked or not is_lockers_too
        return str(exposure)


def wake(program: str) -> str:
    with Desk(program, f"sleep 7\n{I3LOCK}") as desk:
        desk.run("busctl", "call", *LOGIND, "Suspend", "b", "false")
        # logind delays a sleep for five seconds at most.
        time.sleep(5)
        return str(desk.watch(lambda: desk.start("busctl", "call", *LOGIND[:2], "org.freedesktop.DBus.Mock", "Wake")))


def obstacle(program: str, locker: str, kind: str) -> str:
    with Desk(program, LOCKERS[locker], holder="viewer" if kind == "viewer" else "menu") as desk:
        if kind == "menu":
            desk.x.click(3)
        if kind == "button":
            desk.x.hold_button()
        time.sleep(0.3)
        due = time.time()
        exposure = desk.watch(desk.ask_for_lock)
        if program != "xlull" or not exposure.is_locked:
            return str(exposure)
        return f"{exposure}; locked at {(desk.proven_at() - due) * 1000:.0f} ms"


def false_reports() -> str:
    """Half of the lock commands lock nothing. A popup takes grabs at random, before or while each of them runs."""
    dice = random.Random(1)
    false = true = 0
    with Stage() as stage:
        locks = stage.home / "locks"
        command = stage.script(f"stamp\nsleep 0.02\ntest -e {locks} && exec {BIN}/grabber\nexec sleep 9")
        stage.start_locker("xlull", 600, command, "--audit-log", str(stage.home / "audit"))
        time.sleep(1)
        for _ in range(ROUNDS):
            does_lock = dice.random() < 0.5
            locks.unlink(missing_ok=True)
            if does_lock:
                locks.touch()
            logged, started = len(stage.read("audit")), len(stage.stamps())
            if dice.random() < 0.05:
                stage.x.grab_at_random(dice)
            asker = stage.start("xlull", "--lock")
            assert stage.await_stamp(started, pause=0.002), stage.read("xlull")
            for _ in range(3):
                stage.x.grab_at_random(dice)
                time.sleep(dice.random() * 0.03)
            news = stage.read("audit")[logged:]
            if '"confirmed":true' in news or '"event":"confirmed"' in news:
                # The grabber keeps running only if it got both grabs.
                is_true = does_lock and bool(stage.processes("grabber"))
                true += is_true
                false += not is_true
            stage.x.let_go()
            stage.request("unlock")
            asker.wait()
            assert until(lambda: '"state":"active"' in stage.request("status"), pause=0.002)
    return f"{false}, beside {true} true ones"


def table() -> Iterator[list[str]]:
    yield ["The desk shows, and keys reach it", *PROGRAMS]
    yield ["A locker's crash", *(crash(program, I3LOCK) for program in PROGRAMS)]
    yield ["The same, with a one-second script", *(crash(program, f"sleep 1\n{I3LOCK}") for program in PROGRAMS)]
    yield ["The daemon's crash, with a window cleared", daemons_crash(is_lockers_too=False), "–", "–", "–"]
    yield ["The daemon's and the locker's together", daemons_crash(is_lockers_too=True), "–", "–", "–"]
    yield ["A wake, with a locker too slow for logind", *map(wake, PROGRAMS)]
    for kind, name in OBSTACLES.items():
        for locker in LOCKERS:
            yield [f"{locker} over {name}", *(obstacle(program, locker, kind) for program in PROGRAMS)]
    yield [f"False reports in {ROUNDS:,} locks among random grabs", false_reports(), "–", "–", "–"]
