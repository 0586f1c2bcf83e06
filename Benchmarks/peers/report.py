"""Times `xlull --report` on a year's log of a hundred desks, and jq on the same file for comparison."""

import json
import os
import random
import subprocess
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from stage import BIN

DESKS = 100
LOCKS_A_DAY = 19
FIRST_DAY = datetime(2025, 1, 1, tzinfo=UTC)
TIMEOUT_MS = 300_000

Event = tuple[float, str, dict[str, object]]


def working_day(chance: random.Random, late_one_in: int) -> Iterator[Event]:
    """One desk's events, each with its seconds since midnight."""
    now = chance.uniform(7, 9) * 3600
    yield now, "started", {"timeout_ms": TIMEOUT_MS, "policy": "/etc/xlull/policy.conf", "version": "0.3.0"}
    for _ in range(LOCKS_A_DAY):
        idle_ms = TIMEOUT_MS * (4 if chance.randrange(late_one_in) == 0 else 1)
        now += idle_ms / 1000 + chance.uniform(0, 1500)
        idle: dict[str, object] = {"idle_ms": idle_ms, "limit_ms": TIMEOUT_MS}
        windows: dict[str, object] = {"windows": [41943043], "rules": ["records"]}
        yield now - 20, "warning", {"remaining_ms": 20_000}
        yield now, "timeout", idle
        yield now + 0.001, "locking", {"reason": "timeout", **idle}
        yield now + 0.002, "cleared", {"reason": "timeout", **windows, **idle}
        yield now + 0.05, "locked", {"confirmed": True, "idle_ms": idle_ms + 50, "limit_ms": TIMEOUT_MS}
        now += chance.uniform(30, 1200)
        yield now, "unlocked", {"confirmed": True, "how": "exit"}
        yield now + 0.001, "restored", windows
    yield now + 60, "stopped", {"reason": "display-closed", "by": None, "idle_ms": 900, "limit_ms": TIMEOUT_MS}


def write_log(path: Path, days: int, desks: int = DESKS, late_one_in: int = 1000) -> int:
    """Writes the desks' lines interleaved, as a log server stores them, and returns the number of lines."""
    chance = random.Random(0)
    count = 0
    with path.open("w") as log:
        for day in range(days):
            events = [(event, desk) for desk in range(desks) for event in working_day(chance, late_one_in)]
            for (seconds, name, details), desk in sorted(events, key=lambda pair: pair[0][0]):
                stamp = (FIRST_DAY + timedelta(day, seconds)).isoformat(timespec="milliseconds").replace("+00:00", "Z")
                line = {
                    "event": name,
                    "time": stamp,
                    **details,
                    "user": "staff",
                    "display": ":0",
                    "host": f"pc{desk:02}",
                }
                print(json.dumps(line, separators=(",", ":")), file=log)
            count += len(events)
    return count


def measure(*words: str) -> tuple[float, int]:
    """Runs a command, and returns the elapsed seconds and its peak resident memory in kB."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.monotonic()
        # time(1) measures the peak, because a direct child would start out with this process's memory.
        subprocess.run(["/usr/bin/time", "-qf", "%M", "-o", peak.name, *words], stdout=subprocess.DEVNULL, check=False)
        return time.monotonic() - start, int(peak.read())


def table() -> Iterator[list[str]]:
    yield ["Days", "Lines", "Findings", "`--report`", "`jq -c .event`", "Ratio", "Peak memory"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log"
        for days in (37, 370):
            lines = write_log(path, days)
            os.sync()
            command = [str(BIN / "xlull"), "--report", "--json", str(path)]
            desks = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["desks"]
            findings = sum(len(desk["findings"]) for desk in desks)
            seconds, memory = measure(*command)
            jq_seconds, _ = measure("jq", "-c", ".event", str(path))
            yield [
                f"{days}",
                f"{lines:,}",
                f"{findings:,}",
                f"{seconds:.1f} s",
                f"{jq_seconds:.1f} s",
                f"{seconds / jq_seconds:.2f}",
                f"{memory / 1024:.1f} MB",
            ]
