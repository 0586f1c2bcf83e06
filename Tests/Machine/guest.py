"""The virtual machine: its shell, its keyboard and mouse, its screen and its power."""

import json
import shlex
import socket
import subprocess
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Value = TypeVar("Value")

# Software emulation is slow, and slower on a busy host.
PATIENCE = 120.0
KEY_NAMES = {" ": "spc", "\n": "ret", "\t": "tab"}


def until(what: str, find: Callable[[], Value | None], limit: float = PATIENCE) -> Value:
    end = time.monotonic() + limit
    while not (found := find()):
        assert time.monotonic() < end, f"waited {limit:.0f} s for {what}"
        time.sleep(0.5)
    return found


@dataclass
class Result:
    status: int
    output: str


@dataclass
class Picture:
    width: int
    # Three bytes for each pixel: red, green and blue.
    pixels: bytes

    def shows(self, colour: bytes) -> bool:
        """True if eight pixels in a row have the colour, which no text or pointer does."""
        return colour * 8 in self.pixels


@contextmanager
def booted(image: Path, package: Path, folder: Path) -> Iterator[None]:
    """Runs qemu, with its sockets in the folder. The package is the second disk, and no disk keeps a change."""
    command = f"""
        setpriv --pdeathsig KILL qemu-system-x86_64 -accel tcg -machine pc -cpu qemu64 -m 2G -nic none
        -display none -vga std -global PIIX4_PM.disable_s3=0 -kernel kernel -initrd initrd
        -append 'root=/dev/vda rw console=ttyS0 quiet mitigations=off no_console_suspend apparmor=0'
        -drive file=disk.img,format=raw,if=virtio,snapshot=on
        -drive file={shlex.quote(str(package))},format=raw,if=virtio,readonly=on
        -device qemu-xhci -device usb-tablet
        -serial file:console.log -serial unix:{folder}/shell,server,nowait -qmp unix:{folder}/monitor,server,nowait
        """
    with subprocess.Popen(shlex.split(command), cwd=image, stdin=subprocess.DEVNULL) as qemu:
        try:
            until("qemu's sockets", lambda: (folder / "shell").exists() and (folder / "monitor").exists(), limit=30)
            yield
        finally:
            qemu.kill()


class Channel:
    """Lines of JSON on one of qemu's sockets."""

    def __init__(self, path: Path) -> None:
        self.socket = socket.socket(socket.AF_UNIX)
        self.socket.connect(str(path))
        self.unread = b""

    def ask(self, request: dict[str, object], limit: float = PATIENCE) -> dict[str, object]:
        name = uuid.uuid4().hex
        self.socket.sendall(json.dumps(request | {"id": name}).encode() + b"\n")
        return self.receive(name, limit)

    def receive(self, name: str, limit: float) -> dict[str, object]:
        """Returns the answer with this id. Skips events, and late answers to requests that timed out."""
        self.socket.settimeout(limit)
        while True:
            while b"\n" not in self.unread:
                more = self.socket.recv(65536)
                assert more, "qemu has ended"
                self.unread += more
            line, self.unread = self.unread.split(b"\n", 1)
            if f'"{name}"'.encode() in line:
                return dict(json.loads(line[line.index(b"{") :]))


class Guest:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.shell = Channel(folder / "shell")
        self.monitor = Channel(folder / "monitor")
        self.qemu("qmp_capabilities")

    def await_boot(self) -> None:
        self.shell.receive("ready", limit=5 * PATIENCE)

    def qemu(self, command: str, **arguments: object) -> object:
        answer = self.monitor.ask({"execute": command, "arguments": arguments})
        assert "return" in answer, answer
        return answer["return"]

    # The shell

    def attempt(self, command: str, in_session: bool = False) -> Result:
        answer = self.shell.ask({"command": command, "in_session": in_session})
        return Result(int(str(answer["status"])), str(answer["output"]).strip())

    def run(self, command: str, in_session: bool = False) -> str:
        """Runs a shell command as root, or with `in_session` as the user in their latest X session."""
        result = self.attempt("set -e\n" + command, in_session)
        assert result.status == 0, f"{command}\nexited with status {result.status}:\n{result.output}"
        return result.output

    def succeeds(self, command: str, in_session: bool = False) -> bool:
        return self.attempt(command, in_session).status == 0

    def write(self, path: str, text: str, in_session: bool = False) -> None:
        self.run(f'mkdir -p "$(dirname {path})"; printf %s {shlex.quote(text)} >{path}', in_session)

    # The keyboard and the mouse

    def press(self, *chords: str) -> None:
        """Presses key combinations, given by qemu's names for the keys, as in `ctrl-alt-f2`."""
        for chord in chords:
            keys = [{"type": "qcode", "data": key} for key in chord.split("-")]
            self.qemu("send-key", keys=keys, **{"hold-time": 30})
            time.sleep(0.15)

    def hold(self, key: str, is_down: bool) -> None:
        event = {"type": "key", "data": {"down": is_down, "key": {"type": "qcode", "data": key}}}
        self.qemu("input-send-event", events=[event])

    def type(self, text: str) -> None:
        self.press(*(KEY_NAMES.get(letter, letter) for letter in text))

    def point(self, across: float, down: float) -> None:
        """Moves the pointer to a position that is given in fractions of the screen's size."""
        axes = {"x": across, "y": down}
        events = [{"type": "abs", "data": {"axis": axis, "value": int(part * 32767)}} for axis, part in axes.items()]
        self.qemu("input-send-event", events=events)

    # The screen

    def look(self) -> Picture:
        path = self.folder / "screen.ppm"
        self.qemu("screendump", filename=str(path))
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        return Picture(int(size.split()[0]), pixels)

    def save_screenshot(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self.qemu("screendump", filename=str(path), format="png")

    # Power

    def is_asleep(self) -> bool:
        return "suspended" in str(self.qemu("query-status"))

    def suspend(self) -> None:
        self.run("systemctl suspend --no-block")
        until("the guest to sleep", self.is_asleep)

    def wake(self) -> None:
        """Wakes the guest as an alarm clock does, with no key press."""
        self.qemu("system_wakeup")

    def await_resume(self) -> None:
        """Waits for the guest to resume. Data sent to the serial port is lost until the kernel has set it up again."""

        def has_resumed() -> bool:
            self.shell.socket.sendall(b"\n")
            question = {"command": "! systemctl is-active systemd-suspend.service | grep ^activ", "in_session": False}
            try:
                return self.shell.ask(question, limit=5)["status"] == 0
            except TimeoutError:
                return False

        until("the guest to resume", has_resumed)
