"""The host's side of a test, which asks a sandbox to run the test. serve.py is the sandbox's side."""

import base64
import json
import select
import subprocess
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

ENTER = Path(__file__).resolve().parent / "sandbox/enter"
ISOLATE = "setpriv --pdeathsig KILL unshare --mount --pid --net --ipc --uts --fork --kill-child"
# A test's time limit in seconds. No test comes near it, even with a log-in on a busy host.
LIMIT = 600


@dataclass(frozen=True)
class Site:
    """One desktop of one release."""

    roots: Path
    prefix: Path
    release: str
    desktop: str

    def tests(self) -> list["RemoteTest"]:
        """Asks a sandbox for the list of tests, because only the Debian root has the modules that the tests import."""
        sandbox = Sandbox(self)
        try:
            return [RemoteTest(self, **test) for test in sandbox.ask("list")]
        finally:
            sandbox.close()

    def keep(self, name: str, contents: bytes) -> None:
        folder = self.roots / "screenshots" / f"{self.release}-{self.desktop}"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / Path(name).name).write_bytes(contents)


class Sandbox:
    def __init__(self, site: Site) -> None:
        self.site = site
        command = [*ISOLATE.split(), ENTER, site.roots / site.release, site.prefix, site.desktop]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True)

    def ask(self, request: str) -> Any:
        self.process.stdin.write(f"{request}\n".encode())
        self.process.stdin.flush()
        has_answer, _, _ = select.select([self.process.stdout], [], [], LIMIT)
        assert has_answer, f"the sandbox has not answered in {LIMIT} s"
        answer = self.process.stdout.readline()
        assert answer, "the sandbox has ended"
        return json.loads(answer)

    def close(self) -> None:
        self.process.kill()
        self.process.communicate()


class RemoteTest(unittest.TestCase):
    """Tests share a sandbox, and so a log-in, until one fails or leaves the desktop unfit for the next."""

    sandbox: ClassVar[Sandbox | None] = None

    def __init__(self, site: Site, name: str, logs_in: bool) -> None:
        super().__init__()
        self.site = site
        self.name = name
        self.logs_in = logs_in

    def id(self) -> str:
        return f"{self.site.release} {self.site.desktop} {self.name}"

    @staticmethod
    def close_sandbox() -> None:
        if RemoteTest.sandbox:
            RemoteTest.sandbox.close()
        RemoteTest.sandbox = None

    def runTest(self) -> None:
        if self.sandbox and (self.logs_in or self.sandbox.site != self.site):
            self.close_sandbox()
        RemoteTest.sandbox = self.sandbox or Sandbox(self.site)
        is_reusable = False
        try:
            outcome = self.sandbox.ask(self.name)
            is_reusable = outcome["is_reusable"]
        finally:
            if not is_reusable:
                self.close_sandbox()
        for name, contents in outcome["files"].items():
            self.site.keep(name, base64.b64decode(contents))
        if outcome["failure"]:
            self.fail("in the sandbox:\n" + outcome["failure"])
