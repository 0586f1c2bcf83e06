"""A private X server and buses, and what can be measured of a process on them."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from xclient import Client

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / ".build/installed/bin"
FIXTURES = ROOT / "Tests/EndToEndTests/Fixtures"
PROGRAMS = ["xlull", "xautolock", "xss-lock", "xidle"]
LOGIND = ["org.freedesktop.login1", "/org/freedesktop/login1", "org.freedesktop.login1.Manager"]


def until(is_true: Callable[[], object], limit: float = 60, pause: float = 0.01) -> bool:
    end = time.monotonic() + limit
    while not is_true():
        if time.monotonic() > end:
            return False
        time.sleep(pause)
    return True


class Stage:
    def __init__(self, buses: bool = False, logind: bool = True) -> None:
        self.home = Path(tempfile.mkdtemp(prefix="xlull-benchmark-"))
        self.children: list[subprocess.Popen[bytes]] = []
        self.environment = {
            "PATH": f"{BIN}:/usr/bin:/bin",
            "HOME": str(self.home),
            "XDG_CONFIG_DIRS": str(self.home),
            "XDG_SESSION_ID": "c1",
            "DBUS_SYSTEM_BUS_ADDRESS": f"unix:path={self.home}/system",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={self.home}/session",
        }
        self.start(
            "Xvfb", "-displayfd", "1", "-screen", "0", "1024x768x24", "-noreset", "-nolisten", "tcp", log="display"
        )
        # Xvfb complains about each display that is taken before it prints its own display number.
        number = re.compile(r"^(\d+)\n", re.MULTILINE)
        assert until(lambda: number.search(self.read("display"))), "Xvfb did not start"
        self.environment["DISPLAY"] = ":" + number.findall(self.read("display"))[0]
        self.x = Client(self.environment["DISPLAY"])
        if buses:
            self.start_buses(logind)

    def start_buses(self, logind: bool) -> None:
        for name in ("system", "session"):
            rules = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>'
            address = f"unix:path={self.home}/{name}"
            settings = f'<busconfig><listen>{address}</listen><policy context="default">{rules}</policy></busconfig>'
            (self.home / f"{name}.conf").write_text(settings)
            self.start("dbus-daemon", "--nofork", f"--config-file={self.home}/{name}.conf")
            assert until((self.home / name).exists), "the bus did not start"
        if logind:
            self.start("/usr/bin/python3", "-B", "-m", "dbusmock", "--system", "-t", str(FIXTURES / "logind.py"))
            assert until(lambda: self.run("busctl", "call", *LOGIND, "ListInhibitors") == 0, pause=0.3), "no logind"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.x.close()
        # An X server removes its socket only if it is asked to end.
        servers = [self.children[0].pid, *self.processes("Xephyr")]
        for pid in servers[1:]:
            signal_process(pid, signal.SIGTERM)
        for pid in self.processes():
            if pid not in servers:
                signal_process(pid, signal.SIGKILL)
        self.children[0].terminate()
        for child in self.children:
            child.wait()
        shutil.rmtree(self.home, ignore_errors=True)

    def start(self, *words: str, log: str = "log") -> subprocess.Popen[bytes]:
        with open(self.home / log, "ab") as output:
            child = subprocess.Popen(
                words, env=self.environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        self.children.append(child)
        return child

    def run(self, *words: str) -> int:
        return subprocess.call(words, env=self.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def script(self, text: str) -> str:
        """Writes a lock script, and returns its path."""
        path = self.home / "locker"
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return str(path)

    def start_locker(self, program: str, seconds: int, locker: str, *flags: str) -> subprocess.Popen[bytes]:
        """Starts one of PROGRAMS as its users do. `locker` is the path of the program that locks."""
        if program == "xss-lock":
            self.run("xset", "s", str(seconds), "0")
        lines = {
            "xlull": ["--timeout", f"{seconds}s", *flags, "--", locker],
            "xautolock": ["-time", str(seconds // 60), "-locker", locker],
            "xss-lock": ["--", locker],
            "xidle": ["-no", "-timeout", str(seconds), "-program", locker],
        }
        lines["xlull-start"] = lines["xlull"]
        return self.start(program, *lines[program], log=program)

    def request(self, word: str) -> str:
        """Sends a request straight to xlull's socket, with no client process, and returns the reply."""
        with socket.socket(socket.AF_UNIX) as connection:
            connection.connect("\0xlull/" + self.environment["DISPLAY"])
            connection.sendall(f"{word}\tjson\n".encode())
            return connection.makefile().read()

    def read(self, name: str) -> str:
        path = self.home / name
        return path.read_text(errors="replace") if path.exists() else ""

    def stamps(self) -> list[float]:
        return [float(line) for line in self.read("stamps").split()]

    def await_stamp(self, index: int, limit: float = 60, pause: float = 0.01) -> bool:
        """Waits for the locker's start with this index, counted from 0. Returns False if the limit passes first."""
        return until(lambda: len(self.stamps()) > index, limit, pause)

    def processes(self, name: str = "") -> list[int]:
        """Returns the pids of the processes that this stage started and of their descendants, optionally by name."""
        mark = f"HOME={self.home}\0"
        pids = [int(entry) for entry in os.listdir("/proc") if entry.isdigit()]
        return [pid for pid in pids if mark in proc(pid, "environ") and name in ("", proc(pid, "comm").strip())]


def signal_process(pid: int, number: int) -> None:
    try:
        os.kill(pid, number)
    except ProcessLookupError:
        pass


def proc(pid: int, name: str) -> str:
    try:
        return Path(f"/proc/{pid}/{name}").read_text(errors="replace")
    except OSError:
        return ""


def costs(pid: int) -> tuple[int, int]:
    """Returns how often the process's threads have slept and been woken, and their CPU time in nanoseconds."""
    threads = os.listdir(f"/proc/{pid}/task")
    wakes = [
        re.findall(r"^voluntary_ctxt_switches:\s+(\d+)", proc(pid, f"task/{each}/status"), re.MULTILINE)[0]
        for each in threads
    ]
    return sum(map(int, wakes)), sum(int(proc(pid, f"task/{each}/schedstat").split()[0]) for each in threads)


def dirty_kilobytes(pid: int) -> int:
    return int(re.findall(r"Private_Dirty:\s+(\d+)", proc(pid, "smaps_rollup"))[0])
