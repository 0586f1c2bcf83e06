"""What each program costs while nothing happens, and how promptly it acts."""

import math
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from stage import BIN, PROGRAMS, ROOT, Stage, costs, dirty_kilobytes, until

STAMP = str(BIN / "stamp")
Row = list[str]


def row(name: str, cells: dict[str, str]) -> Row:
    return [name] + [cells.get(program, "–") for program in PROGRAMS]


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms"


def waiting() -> Iterator[Row]:
    """Measures the cost of waiting. All four programs share one X server, and so get the same input."""
    with Stage(buses=True) as stage:
        pids = {program: stage.start_locker(program, 600, STAMP).pid for program in PROGRAMS}
        # xss-lock's spare threads exit after 15 seconds, and their counters then vanish from /proc.
        time.sleep(20)
        start = {program: costs(pid) for program, pid in pids.items()}
        time.sleep(30)
        yield row(
            "Wake-ups a minute, user away",
            {name: str(2 * (costs(pid)[0] - start[name][0])) for name, pid in pids.items()},
        )
        begin = time.monotonic()
        for tick in range(125_000):
            if tick == 5000:
                start = {program: costs(pid) for program, pid in pids.items()}
            stage.x.nudge()
            time.sleep(max(begin + tick / 1000 - time.monotonic(), 0))
        spent = {name: [(now - then) / 2 for now, then in zip(costs(pid), start[name])] for name, pid in pids.items()}
        yield row("Wake-ups a minute, 1,000 events a second", {name: f"{cost[0]:g}" for name, cost in spent.items()})
        yield row("CPU time a minute, the same", {name: f"{cost[1] / 1e6:.2f} ms" for name, cost in spent.items()})


def locked() -> Iterator[Row]:
    with ExitStack() as stack:
        stages = {program: stack.enter_context(Stage(buses=True)) for program in PROGRAMS}
        pids = {
            name: stage.start_locker(name, 60, stage.script("exec i3lock -n")).pid for name, stage in stages.items()
        }
        time.sleep(70)
        assert all(stage.x.is_keyboard_grabbed() for stage in stages.values())
        # The first check for a grab sends the probe's window to the server, and a new window wakes xlull.
        time.sleep(5)
        start = {program: costs(pid)[0] for program, pid in pids.items()}
        time.sleep(60)
        yield row(
            "Wake-ups a minute, locked and away", {name: str(costs(pid)[0] - start[name]) for name, pid in pids.items()}
        )


def filtering() -> Iterator[Row]:
    for flags in (["--ignore-motion", "5"], ["--ignore-device", "jiggler"]):
        with Stage() as stage:
            pid = stage.start_locker("xlull", 600, STAMP, *flags).pid
            time.sleep(1)
            before = costs(pid)[0]
            begin = time.monotonic()
            for tick in range(20_000):
                stage.x.nudge()
                time.sleep(max(begin + tick / 1000 - time.monotonic(), 0))
            yield row(
                f"Wake-ups a second, the same, with `{flags[0]}`", {"xlull": f"{(costs(pid)[0] - before) / 20:.1f}"}
            )


def lateness() -> Iterator[Row]:
    """Measures how long after its deadline each program starts the locker.

    Each program has its own X server, and their deadlines are staggered. xautolock's shortest timeout is a minute.
    """
    timeouts = {program: 60 if program == "xautolock" else 1 for program in PROGRAMS}
    with ExitStack() as stack:
        stages = {program: stack.enter_context(Stage(buses=True)) for program in PROGRAMS}
        deadlines: dict[str, list[float]] = {program: [] for program in PROGRAMS}
        for program, stage in stages.items():
            stage.start_locker(program, timeouts[program], STAMP)
        time.sleep(2)
        for turn in range(105):
            for program, stage in stages.items():
                if program != "xautolock" or turn in (0, 52):
                    deadlines[program].append(time.monotonic() + timeouts[program])
                    stage.x.nudge()
                time.sleep(0.3)
        time.sleep(1.5)
        late = {}
        for program, stage in stages.items():
            # xidle also runs its locker when the screensaver goes off, so the nearest start is the one that counts.
            stamps = stage.stamps()
            late[program] = sorted(min((stamp - due for stamp in stamps), key=abs) for due in deadlines[program])
    yield row("Lateness, least", {name: milliseconds(times[0]) for name, times in late.items()})
    yield row("Lateness, median", {name: milliseconds(median(times)) for name, times in late.items()})
    tails = {name: times[math.ceil(len(times) * 0.99) - 1] for name, times in late.items() if len(times) >= 100}
    yield row("Lateness, 99th percentile", {name: milliseconds(tail) for name, tail in tails.items()})


def lock_by_hand(stage: Stage, program: str) -> float:
    """Returns the time from the start of the process that requests a lock to the start of the locker."""
    lines = {
        "xlull": ["xlull", "--lock"],
        "xautolock": ["xautolock", "-locknow"],
        "xss-lock": ["xset", "s", "activate"],
    }
    count = len(stage.stamps())
    # xautolock loses some requests on the way, and drops one that comes before it has reaped its last locker.
    for _ in range(5):
        start = time.monotonic()
        stage.start(*lines[program])
        time.sleep(0.3)
        if stage.await_stamp(count, limit=0.9):
            break
    if program != "xautolock":
        stage.x.nudge()
    time.sleep(0.05)
    return stage.stamps()[count] - start


def whole_process(stage: Stage, *words: str) -> str:
    program = shutil.which(words[0], path=stage.environment["PATH"]) or words[0]
    times: list[float] = []
    silence = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    for _ in range(200):
        start = time.monotonic()
        status = os.waitpid(os.posix_spawn(program, words, stage.environment, file_actions=silence), 0)[1]
        times.append(time.monotonic() - start)
        assert status == 0, words
        time.sleep(0.005)
    return f"{median(times) * 1000:.2f} ms"


def requests() -> Iterator[Row]:
    locks: dict[str, str] = {}
    toggles: dict[str, str] = {}
    statuses: dict[str, str] = {}
    for program in PROGRAMS[:3]:
        with Stage(buses=True) as stage:
            stage.start_locker(program, 600, STAMP)
            time.sleep(2)
            locks[program] = milliseconds(median(lock_by_hand(stage, program) for _ in range(21)))
            time.sleep(3)
            if program != "xss-lock":
                toggles[program] = whole_process(stage, program, "--toggle" if program == "xlull" else "-toggle")
            if program == "xlull":
                statuses[program] = whole_process(stage, program, "--status")
    yield row("Lock by hand, to the locker's start", locks)
    yield row("Toggle, whole process", toggles)
    yield row("Status, whole process", statuses)


def memory() -> Iterator[Row]:
    def measure(program: str, buses: bool) -> str:
        with Stage(buses) as stage:
            pid = stage.start_locker(program, 600, STAMP).pid
            time.sleep(3)
            return f"{dirty_kilobytes(pid)} kB"

    yield row("Private dirty memory", {name: measure(name, False) for name in ("xlull", "xautolock", "xidle")})
    yield row("The same, with D-Bus", {name: measure(name, True) for name in ("xlull", "xss-lock")})
    with Stage(buses=True) as stage:
        keeper = stage.start("xlull-start", "--locker", STAMP)
        time.sleep(3)
        daemons, keepers = dirty_kilobytes(stage.processes("xlull")[0]), dirty_kilobytes(keeper.pid)
    yield row("The same, under `xlull-start`: daemon + keeper", {"xlull": f"{daemons} + {keepers} kB"})


def clearing() -> Iterator[Row]:
    """Measures the time from the deadline until the last window's cover is mapped, and until the locker starts."""
    for count in (1, 200, 2000):
        with Stage() as stage:
            last = stage.x.record_windows(count)[-1]
            stage.start_locker("xlull", 1, STAMP, "--protect", "records", "--start-disabled")
            time.sleep(1)
            covered: list[float] = []
            locked: list[float] = []
            for turn in range(7):
                stage.request("enable")
                time.sleep(0.2)
                stage.x.watch_for_child(last)
                due = time.monotonic() + 1
                stage.x.nudge()
                stage.x.await_child()
                covered.append(time.monotonic() - due)
                assert stage.await_stamp(turn, pause=0.2)
                locked.append(stage.stamps()[turn] - due)
                stage.request("disable")
                assert until(lambda: stage.request("restore").startswith("0"), pause=0.2)
        name = f"Clearing {count:,} window{'s' * (count > 1)}: covered / locker started"
        yield row(name, {"xlull": f"{median(covered) * 1000:.1f} / {milliseconds(median(locked))}"})


def table() -> Iterator[Row]:
    yield ["Figure", *PROGRAMS]
    with ThreadPoolExecutor(1) as pool:
        # These measurements run in parallel with the parts that time nothing.
        others = pool.submit(lambda: [*locked(), *memory()])
        yield from waiting()
        yield from filtering()
        yield from others.result()
    for part in (lateness, requests, clearing):
        yield from part()
    sizes = {name: os.path.getsize(shutil.which(name, path=f"{BIN}:/usr/bin") or name) for name in PROGRAMS}
    yield row("Stripped binary", {name: f"{size / 1000:.0f} kB" for name, size in sizes.items()})
    nanoseconds = float(subprocess.check_output([ROOT / ".build/release/HandleEventBenchmark"]))
    yield row("`IdleTimer.handleEvent()`", {"xlull": f"{nanoseconds:.0f} ns"})
