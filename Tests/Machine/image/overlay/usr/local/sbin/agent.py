"""Runs the tests' shell commands. Each request and each answer is a line of JSON on the second serial port."""

import json
import os
import subprocess
import tempfile
import tty
from pathlib import Path

USER_ID = 1000


def session_environment() -> dict[str, str]:
    entries = Path("/tmp/session-environment").read_text().split("\0")
    return dict(entry.split("=", 1) for entry in entries if entry)


def join_session(session: str) -> None:
    """Moves this process into the session's cgroup, by which logind and polkit tell a process's session."""
    Path(f"/sys/fs/cgroup/user.slice/user-{USER_ID}.slice/session-{session}.scope/cgroup.procs").write_text("0")
    os.initgroups("tester", USER_ID)
    os.setgid(USER_ID)
    os.setuid(USER_ID)


def run(command: str, in_session: bool) -> tuple[int, str]:
    environment = session_environment() if in_session else dict(os.environ)
    # The output goes to a file, because any process that the command leaves running would keep a pipe open.
    with tempfile.TemporaryFile("a+", errors="replace") as output:
        status = subprocess.call(
            ["sh", "-c", command],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            env=environment,
            cwd=environment.get("HOME", "/"),
            start_new_session=True,
            preexec_fn=(lambda: join_session(environment["XDG_SESSION_ID"])) if in_session else None,
        )
        output.seek(0)
        return status, output.read()


port = os.open("/dev/ttyS1", os.O_RDWR | os.O_NOCTTY)
tty.setraw(port)
with open(port, "rb", closefd=False) as requests, open(port, "w") as answers:
    print(json.dumps({"id": "ready"}), file=answers, flush=True)
    for line in requests:
        try:
            request = json.loads(line)
        except ValueError:
            # Part of the line was lost while the guest slept.
            continue
        try:
            status, output = run(request["command"], request["in_session"])
        except (OSError, subprocess.SubprocessError) as error:
            status, output = 125, f"there is no session to run it in: {error}"
        print(json.dumps({"id": request["id"], "status": status, "output": output}), file=answers, flush=True)
