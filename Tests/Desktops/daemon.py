"""xlull's daemon, as the tests see it through requests and its audit log."""

import json
import subprocess

from programs import LOGS, attempt, launch, run
from waiting import until

AUDIT_LOG = LOGS / "audit"
Fields = dict[str, object]


class Daemon:
    def __init__(self) -> None:
        AUDIT_LOG.write_text("")
        self.process: subprocess.Popen | None = None
        self.seen = 0

    def start(self, *flags: str, program: str = "xlull") -> None:
        self.process = launch("xlull", program, "--audit-log", str(AUDIT_LOG), *flags)
        until("xlull", lambda: self.process.poll() is not None or self.is_running())
        assert self.process.poll() is None, f"xlull has ended: {(LOGS / 'xlull').read_text()}"
        self.next("started")

    @staticmethod
    def is_running() -> bool:
        return attempt("xlull", "--status").returncode == 0

    def stop(self) -> None:
        if self.is_running():
            run("xlull", "--exit")
        if self.process:
            self.process.wait(30)

    def status(self) -> Fields:
        return json.loads(run("xlull", "--status", "--json"))

    def events(self) -> list[Fields]:
        return [json.loads(line) for line in AUDIT_LOG.read_text().split("\n")[:-1]]

    def story(self) -> list[object]:
        return [event["event"] for event in self.events()]

    def has_ever_confirmed(self) -> bool:
        return any(event["event"] == "confirmed" or event.get("confirmed") for event in self.events())

    def next(self, name: str, /, **fields: object) -> Fields:
        """Waits for an event with this name and these fields, later than the last event that was waited for."""
        wanted = fields | {"event": name}

        def find() -> Fields | None:
            for index, event in enumerate(self.events()[self.seen :], self.seen):
                if wanted.items() <= event.items():
                    self.seen = index + 1
                    return event
            return None

        return until(str(wanted), find)

    def await_proven_lock(self) -> None:
        until("a confirmed lock in the log", self.has_proven_lock)
        assert self.status()["confirmed"], "the log has a confirmed lock, and the status has none"

    def has_proven_lock(self) -> bool:
        changes = [event for event in self.events() if event["event"] in ("locked", "confirmed", "unlocked")]
        return bool(changes) and changes[-1]["event"] != "unlocked" and changes[-1].get("confirmed", True)
