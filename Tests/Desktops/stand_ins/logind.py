"""A logind with one user, one seat and one session, which is always active. A sleep is only announced."""

import os
from pathlib import Path
from typing import ClassVar

from account import DISPLAY, SESSION_ID, UID, USER
from gi.repository import Gio, GLib
from service import ServiceWithProperties, method

NAME = "org.freedesktop.login1"
TOP = "/org/freedesktop/login1"
SESSION_PATH = f"{TOP}/session/{SESSION_ID}"
SEAT_PATH = f"{TOP}/seat/seat0"
USER_PATH = f"{TOP}/user/_{UID}"
THE_SESSION = f"('{SESSION_ID}', objectpath '{SESSION_PATH}')"


def write_state_files() -> None:
    """Writes logind's state files, from which libsystemd answers most questions without a call to logind."""
    files = {
        f"sessions/{SESSION_ID}": f"UID={UID} USER={USER} SEAT=seat0 DISPLAY={DISPLAY} TYPE=x11 CLASS=user"
        " STATE=active ACTIVE=1 REMOTE=0",
        f"users/{UID}": f"NAME={USER} STATE=active SEATS=seat0 DISPLAY={SESSION_ID} SESSIONS={SESSION_ID}"
        f" ACTIVE_SESSIONS={SESSION_ID} ONLINE_SESSIONS={SESSION_ID}",
        "seats/seat0": f"IS_SEAT0=1 CAN_GRAPHICAL=1 UIDS={UID} ACTIVE_UID={UID} SESSIONS={SESSION_ID}"
        f" ACTIVE={SESSION_ID}",
    }
    for folder in "system", "sessions", "users", "seats":
        Path("/run/systemd", folder).mkdir(parents=True)
    for name, fields in files.items():
        Path("/run/systemd", name).write_text(fields.replace(" ", "\n") + "\n")


class Session(ServiceWithProperties):
    interface = f"{NAME}.Session"
    paths: ClassVar = [SESSION_PATH, f"{TOP}/session/self", f"{TOP}/session/auto"]
    signals: ClassVar = {"Lock": "", "Unlock": ""}
    initial: ClassVar = {
        "Id": repr(SESSION_ID),
        "Name": repr(USER),
        "User": f"(uint32 {UID}, objectpath '{USER_PATH}')",
        "Seat": f"('seat0', objectpath '{SEAT_PATH}')",
        "Display": repr(DISPLAY),
        "TTY": "''",
        "VTNr": "uint32 7",
        "Type": "'x11'",
        "Class": "'user'",
        "State": "'active'",
        "Active": "true",
        "Remote": "false",
        "IdleHint": "false",
        "LockedHint": "false",
    }

    @method("Activate")
    def activate(self) -> None:
        pass

    @method("Lock")
    def lock(self) -> None:
        self.emit("Lock")

    @method("Unlock")
    def unlock(self) -> None:
        self.emit("Unlock")

    @method("SetIdleHint", "b")
    def set_idle_hint(self, is_idle: bool) -> None:
        self.properties.change("IdleHint", is_idle)

    @method("SetLockedHint", "b")
    def set_locked_hint(self, is_locked: bool) -> None:
        self.properties.change("LockedHint", is_locked)


class Seat(ServiceWithProperties):
    interface = f"{NAME}.Seat"
    paths: ClassVar = [SEAT_PATH, f"{TOP}/seat/self", f"{TOP}/seat/auto"]
    initial: ClassVar = {
        "Id": "'seat0'",
        "ActiveSession": THE_SESSION,
        "Sessions": f"[{THE_SESSION}]",
        "CanGraphical": "true",
        "CanMultiSession": "false",
    }


class User(ServiceWithProperties):
    interface = f"{NAME}.User"
    paths: ClassVar = [USER_PATH, f"{TOP}/user/self"]
    initial: ClassVar = {"Name": repr(USER), "Display": THE_SESSION, "Sessions": f"[{THE_SESSION}]"}


class Manager(ServiceWithProperties):
    interface = f"{NAME}.Manager"
    paths: ClassVar = [TOP]
    signals: ClassVar = {"PrepareForSleep": "b"}
    initial: ClassVar = {
        "BlockInhibited": "''",
        "DelayInhibited": "''",
        "InhibitDelayMaxUSec": "uint64 5000000",
        "PreparingForSleep": "false",
    }

    def __init__(self, bus: Gio.DBusConnection, session: Session) -> None:
        super().__init__(bus)
        self.session = session
        # The key is the end of a pipe whose other end the inhibiting program holds.
        self.inhibitors: dict[int, tuple[str, str, str, str]] = {}

    @method("GetSession", "s", "o")
    @method("GetSessionByPID", "u", "o")
    def find_session(self, _key: object) -> str:
        return SESSION_PATH

    @method("GetUser", "u", "o")
    @method("GetUserByPID", "u", "o")
    def find_user(self, _key: int) -> str:
        return USER_PATH

    @method("GetSeat", "s", "o")
    def find_seat(self, _name: str) -> str:
        return SEAT_PATH

    @method("ListSessions", "", "a(susso)")
    def list_sessions(self) -> list[tuple]:
        return [(SESSION_ID, UID, USER, "seat0", SESSION_PATH)]

    @method("LockSession", "s")
    @method("LockSessions")
    def lock(self, *_session: str) -> None:
        self.session.lock()

    @method("UnlockSession", "s")
    @method("UnlockSessions")
    def unlock(self, *_session: str) -> None:
        self.session.unlock()

    @method("AnnounceSleep", "b")
    def announce_sleep(self, is_starting: bool) -> None:
        """Lets a test announce a sleep or its end. The real logind has no such method."""
        self.properties.change("PreparingForSleep", is_starting)
        self.emit("PrepareForSleep", is_starting)

    @method("CanHibernate", "", "s")
    @method("CanHybridSleep", "", "s")
    @method("CanPowerOff", "", "s")
    @method("CanReboot", "", "s")
    @method("CanSuspend", "", "s")
    @method("CanSuspendThenHibernate", "", "s")
    def not_available(self) -> str:
        return "na"

    @method("ListInhibitors", "", "a(ssssuu)")
    def list_inhibitors(self) -> list[tuple]:
        return [(*inhibitor, UID, 0) for inhibitor in self.inhibitors.values()]

    @method("Inhibit", "s s s s", "h")
    def inhibit(self, what: str, who: str, why: str, mode: str) -> int:
        reading, writing = os.pipe()
        self.inhibitors[reading] = what, who, why, mode
        GLib.io_add_watch(reading, GLib.PRIORITY_DEFAULT, GLib.IO_HUP, self.release)
        self.publish_inhibitors()
        return writing

    def release(self, reading: int, _condition: GLib.IOCondition) -> bool:
        os.close(reading)
        del self.inhibitors[reading]
        self.publish_inhibitors()
        return GLib.SOURCE_REMOVE

    def publish_inhibitors(self) -> None:
        for name, wanted in ("BlockInhibited", "block"), ("DelayInhibited", "delay"):
            lists = [what.split(":") for what, _, _, mode in self.inhibitors.values() if mode == wanted]
            self.properties.change(name, ":".join(sorted(set().union(*lists))))
