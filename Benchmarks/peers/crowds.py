"""What an event costs among few windows and among many, and how clearing grows with their number."""

import time
from collections.abc import Callable, Iterator
from statistics import median

from stage import BIN, Stage, costs, dirty_kilobytes, until

EVENTS = 200
COUNTS = (10, 1000)
# A function that prepares a stage and returns a callback. The callback causes one event, given the event's number.
Scene = Callable[[Stage], Callable[[int], None]]


def title_change(stage: Stage) -> Callable[[int], None]:
    window = stage.x.record_windows(1)[0]
    return lambda number: stage.x.retitle(window, f"Record {number}")


def popup_under_lock(stage: Stage) -> Callable[[int], None]:
    popup = stage.x.unmapped_window()
    stage.x.bypass_manager(popup)
    assert stage.request("lock") == "0\n"
    return lambda number: stage.x.set_mapped(popup, number % 2 == 0)


def key_press(stage: Stage) -> Callable[[int], None]:
    assert stage.run("xlull", "--set", "--window-timeout", "1h") == 0
    stage.x.move_to(8, 8)

    def press(_: int) -> None:
        stage.x.tap_z()
        stage.x.sync()

    return press


def await_rest(pid: int) -> None:
    def is_at_rest() -> bool:
        before = costs(pid)
        time.sleep(0.5)
        return costs(pid) == before

    assert until(is_at_rest)


def cost_of_event(scene: Scene, count: int) -> float:
    """Returns the daemon's CPU time for one event, in microseconds. The daemon runs under its keeper."""
    with Stage() as stage:
        stage.start("xlull-start", "--protect", "title=Record*", "--locker", "i3lock -n")
        assert until(lambda: stage.run("xlull", "--status") == 0)
        pid = stage.processes("xlull")[0]
        stage.x.record_windows(count)
        event = scene(stage)
        await_rest(pid)
        before = costs(pid)[1]
        for number in range(EVENTS):
            event(number)
            time.sleep(0.05)
        await_rest(pid)
        return (costs(pid)[1] - before) / EVENTS / 1000


def clearing(count: int) -> tuple[float, float, float]:
    """Clears `count` windows, and returns the elapsed milliseconds, the CPU milliseconds and the dirty memory in MB.

    Main windows, their dialogs, menus and borderless windows make up a quarter each. The last two name no parent.
    """
    with Stage() as stage:
        pid = stage.start_locker("xlull", 600, str(BIN / "stamp"), "--protect", "records").pid
        time.sleep(1)
        stage.x.crowd(count)
        before = costs(pid)[1]
        begin = time.monotonic()
        assert stage.request("clear").startswith("0")
        taken = time.monotonic() - begin
        await_rest(pid)
        return taken * 1000, (costs(pid)[1] - before) / 1e6, dirty_kilobytes(pid) / 1000


def row(name: str, unit: str, few: float, many: float, digits: int = 0) -> list[str]:
    return [name, f"{few:.{digits}f} {unit}", f"{many:.{digits}f} {unit}", f"{many / few:.1f}"]


def events_table() -> Iterator[list[str]]:
    yield ["CPU time of", *(f"Among {count:,} windows" for count in COUNTS), "Ratio"]
    scenes = {
        "A title change": title_change,
        "A popup under the lock": popup_under_lock,
        "A key, with a window timeout": key_press,
    }
    for name, scene in scenes.items():
        few, many = (cost_of_event(scene, count) for count in COUNTS)
        yield row(name, "µs", few, many)


def clearing_table() -> Iterator[list[str]]:
    yield ["`--clear`", "1,000 windows", "10,000 windows", "Ratio"]
    few, many = ([median(part) for part in zip(*(clearing(count) for _ in range(5)))] for count in (1000, 10_000))
    yield row("Time", "ms", few[0], many[0])
    yield row("CPU time", "ms", few[1], many[1])
    yield row("Memory", "MB", few[2], many[2], digits=1)
