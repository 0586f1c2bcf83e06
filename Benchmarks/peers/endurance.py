"""Clears a window, locks, unlocks and restores, ten thousand times. The daemon's use of resources must not grow."""

import os
import time
from collections.abc import Iterator

from stage import BIN, Stage, dirty_kilobytes, proc, until

LOOKS = (0, 100, 1000, 10_000)


def xlulls_holdings() -> Iterator[list[str]]:
    with Stage(buses=True) as stage:
        stage.x.record_windows(1)
        flags = ["--protect", "records", "--on-lock", "true", "--audit-log", str(stage.home / "audit")]
        pid = stage.start_locker("xlull", 600, str(BIN / "grabber"), *flags).pid
        for cycle in range(LOOKS[-1] + 1):
            if cycle in LOOKS:
                time.sleep(3)
                counts = [
                    len(os.listdir(f"/proc/{pid}/fd")),
                    len(proc(pid, f"task/{pid}/children").split()),
                    stage.x.resource_count(),
                ]
                yield [f"{dirty_kilobytes(pid)} kB", *map(str, counts)]
            assert stage.request("lock") == "0\n" and '"confirmed":true' in stage.request("status"), stage.read("xlull")
            stage.request("unlock")
            assert until(lambda: '"state":"active"' in stage.request("status"), pause=0.001)


def xss_locks_memory() -> Iterator[str]:
    with Stage(buses=True) as stage:
        pid = stage.start_locker("xss-lock", 600, str(BIN / "stamp")).pid
        stamps = stage.home / "stamps"
        for cycle in range(LOOKS[-1] + 1):
            if cycle in LOOKS:
                time.sleep(3)
                yield f"{dirty_kilobytes(pid)} kB"
            stamps.unlink(missing_ok=True)
            # xss-lock drops a request that comes before it has reaped its last locker, so the request is repeated.
            while not stamps.exists():
                stage.x.reset_counter()
                stage.x.activate_saver()
                until(stamps.exists, limit=0.02, pause=0.001)


def table() -> Iterator[list[str]]:
    yield ["Locks", "Private dirty memory", "Descriptors", "Children and zombies", "X resources", "xss-lock's memory"]
    for count, holdings, peers in zip(LOOKS, list(xlulls_holdings()), xss_locks_memory()):
        yield [f"{count:,}", *holdings, peers]
