"""Runs programs in the session, and keeps what they print."""

import subprocess
from pathlib import Path

LOGS = Path("/tmp/logs")


def launch(log: str, *command: str) -> subprocess.Popen:
    with (LOGS / log).open("a") as file:
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file, start_new_session=True)


def attempt(*command: str) -> subprocess.CompletedProcess:
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=90, check=False)


def run(*command: str) -> str:
    result = attempt(*command)
    assert result.returncode == 0, f"`{' '.join(command)}` exited {result.returncode}: {result.stderr}"
    return result.stdout
