"""What each program does when something goes wrong. All runs go on at once, each on a server of its own."""

import os
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from stage import FIXTURES, LOGIND, PROGRAMS, Stage, signal_process, until

# xautolock's shortest timeout.
TIMEOUT = 60
FAULTS = {
    "none": "Nothing goes wrong",
    "missing": "The locker is missing",
    "fails": "The locker fails",
    "crashes": "The locker crashes",
    "forks": "The locker forks",
    "menu": "A menu is open",
    "key": "A key is stuck",
    "resets": "A program resets the counter for ever",
    "off": "Another runs `xset s off`",
    "sleep": "The machine sleeps",
    "logind": "logind is absent",
    "ended": "The daemon is ended while locked",
}
LOCKERS = {"fails": "exit 1", "forks": "exec i3lock"}
setting_up = threading.Lock()


def is_locked(stage: Stage) -> bool:
    """True if the keyboard is grabbed and an i3lock keeps running. One with no grab exits within four seconds."""
    before = stage.processes("i3lock")
    time.sleep(5)
    return stage.x.is_keyboard_grabbed() and bool(set(before) & set(stage.processes("i3lock")))


def open_menu(stage: Stage) -> None:
    os.mkfifo(stage.home / "fifo")
    stage.start("/usr/bin/python3", str(FIXTURES / "app.py"), "gtk", "Record", str(stage.home / "fifo"))
    time.sleep(2)
    (stage.home / "fifo").write_text("menu\n")
    assert until(stage.x.is_keyboard_grabbed), "the menu did not open"


def provoke(stage: Stage, fault: str, daemon: subprocess.Popen[bytes]) -> None:
    """Lets the fault happen, and gives the program its time to deal with it."""
    if fault == "sleep":
        stage.run("busctl", "call", *LOGIND, "Suspend", "b", "false")
        return time.sleep(5)
    if fault == "off":
        stage.run("xset", "s", "off")
    if fault == "key":
        stage.x.hold_key()
    for _ in range(TIMEOUT * (2 if fault in ("resets", "forks") else 1) // 5 + 4):
        if fault == "resets":
            stage.x.reset_counter()
        time.sleep(5)
    if fault == "crashes":
        for pid in stage.processes("i3lock"):
            signal_process(pid, signal.SIGSEGV)
    if fault == "ended":
        daemon.terminate()
    time.sleep(3)


def outcome(program: str, fault: str) -> str:
    with setting_up:
        stage = Stage(buses=fault in ("sleep", "logind") or program == "xss-lock", logind=fault != "logind")
    with stage:
        locker = stage.home / "locker"
        if fault != "missing":
            # The locker's stderr is discarded, so that its messages are not taken for the daemon's.
            stage.script(f"ulimit -c 0\nstamp\nexec 2>/dev/null\n{LOCKERS.get(fault, 'exec i3lock -n')}")
        if fault == "menu":
            open_menu(stage)
        stage.x.nudge()
        daemon = stage.start_locker(program, TIMEOUT, str(locker), "--max-inhibit", "90s")
        time.sleep(5)
        said = stage.read(program)
        provoke(stage, fault, daemon)
        if is_locked(stage):
            starts = len(stage.stamps())
            return f"locked, {starts} starts" if fault == "forks" and starts > 1 else "locked"
        if stage.run("xwininfo", "-name", "xlull message") == 0:
            return "open; says so on screen"
        return "open; says so on stderr" if stage.read(program) != said else "open, silently"


def table() -> Iterator[list[str]]:
    yield ["Fault", *PROGRAMS]
    with ThreadPoolExecutor(len(FAULTS) * len(PROGRAMS)) as pool:
        runs = {fault: [pool.submit(outcome, program, fault) for program in PROGRAMS] for fault in FAULTS}
        for fault, jobs in runs.items():
            yield [FAULTS[fault], *(job.result() for job in jobs)]
