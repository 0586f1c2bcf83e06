"""Waiting for something to happen, and watching that something does not."""

import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

# The desktops draw in software, and the host may be busy.
PATIENCE = 30.0


def within(seconds: float, find: Callable[[], Value | None]) -> Value | None:
    """Polls `find` and returns its first true value, or a false value once the time is over."""
    end = time.monotonic() + seconds
    while not (found := find()) and time.monotonic() < end:
        time.sleep(0.1)
    return found


def until(what: str, find: Callable[[], Value | None], limit: float = PATIENCE) -> Value:
    found = within(limit, find)
    assert found, f"waited {limit:.0f} s for {what}"
    return found


def never(what: str, find: Callable[[], object], seconds: float) -> None:
    assert not within(seconds, find), what
