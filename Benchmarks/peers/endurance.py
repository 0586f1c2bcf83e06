"""Ten thousand times: clear a window, lock, unlock, restore. Nothing may grow."""

import os
import time
from collections.abc import Iterator

from stage import BIN, Stage, dirty_kilobytes, proc, until


def table() -> Iterator[list[str]]:
    yield ["Lock cycles", "Private dirty memory", "Descriptors", "Children and zombies", "X resources"]
    with Stage() as stage:
        stage.x.record_windows(1)
        flags = ["--protect", "records", "--on-lock", "true", "--audit-log", str(stage.home / "audit")]
        pid = stage.start_locker("xlull", 600, str(BIN / "grabber"), *flags).pid
        time.sleep(1)
        for cycle in range(1, 10_001):
            assert stage.request("lock") == "0\n" and '"confirmed":true' in stage.request("status"), stage.read("xlull")
            stage.request("unlock")
            assert until(lambda: '"state":"active"' in stage.request("status"), pause=0.001)
            if cycle in (100, 1000, 10_000):
                time.sleep(3)
                counts = [
                    len(os.listdir(f"/proc/{pid}/fd")),
                    len(proc(pid, f"task/{pid}/children").split()),
                    stage.x.resource_count(),
                ]
                yield [f"{cycle:,}", f"{dirty_kilobytes(pid)} kB", *map(str, counts)]
