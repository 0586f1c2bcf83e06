"""python3-dbusmock's logind, with one session (c1) and the parts of the real one that the template lacks."""

import os

import dbus
from dbusmock import MOCK_IFACE, mockobject
from dbusmock.templates import logind as template
from dbusmock.templates.logind import MAIN_IFACE, AddSeat, AddSession, AddUser
from gi.repository import GLib

# dbusmock expects a template to define these names.
BUS_NAME = template.BUS_NAME
MAIN_OBJ = template.MAIN_OBJ
SYSTEM_BUS = template.SYSTEM_BUS
ListSessions = template.ListSessions

SESSION = "/org/freedesktop/login1/session/c1"
held = []


def load(mock, parameters):
    template.load(mock, parameters)
    mock.AddProperty(MAIN_IFACE, "BlockInhibited", "")
    mock.AddProperty(MAIN_IFACE, "InhibitDelayMaxUSec", dbus.UInt64(parameters.get("delay", 5_000_000)))
    refusal = 'raise dbus.exceptions.DBusException("no session", name="org.freedesktop.login1.NoSuchSession")'
    mock.AddMethod(
        MAIN_IFACE, "GetSession", "s", "o", f'if args[0] not in ("auto", "c1"): {refusal}\nret = "{SESSION}"'
    )
    mock.AddMethod(MAIN_IFACE, "GetSessionByPID", "u", "o", f'ret = "{SESSION}"')
    for name in ("Lock", "Unlock"):
        signal = f'objects["{SESSION}"].EmitSignal("org.freedesktop.login1.Session", "{name}", "", [])'
        mock.AddMethod(MAIN_IFACE, name + "Session", "s", "", signal)
    prepare = (
        f'self.asleep = self.props["{MAIN_IFACE}"]["PreparingForSleep"] = {{}}\n'
        f'self.EmitSignal("{MAIN_IFACE}", "PrepareForSleep", "b", [self.asleep])'
    )
    mock.asleep = False
    mock.caller = os.getuid()
    mock.AddMethod(MOCK_IFACE, "SetCaller", "u", "", "self.caller = args[0]")
    mock.AddMethod(MAIN_IFACE, "Suspend", "b", "", prepare.format(True))
    mock.AddMethod(MOCK_IFACE, "Wake", "", "", prepare.format(False))
    AddSeat(mock, "seat0")
    AddUser(mock, os.getuid(), "user", True)
    AddSession(mock, "c1", "seat0", os.getuid(), "user", True)
    hint = 'self.UpdateProperties("", {"IdleHint": args[0]})'
    mockobject.objects[SESSION].AddMethod("org.freedesktop.login1.Session", "SetIdleHint", "b", "", hint)


@dbus.service.method(MAIN_IFACE, in_signature="ssss", out_signature="h")
def Inhibit(self, what, who, why, mode):
    if self.asleep and mode == "delay":
        raise dbus.exceptions.DBusException("asleep", name="org.freedesktop.login1.OperationInProgress")
    reading, writing = os.pipe()
    entry = (what, who, why, mode, self.caller, 123456)

    def announce():
        blocked = ":".join(sorted({each[0] for each in held if each[3] == "block"}))
        if blocked != self.Get(MAIN_IFACE, "BlockInhibited"):
            self.UpdateProperties(MAIN_IFACE, {"BlockInhibited": blocked})

    def release(descriptor, _):
        os.close(descriptor)
        held.remove(entry)
        announce()

    held.append(entry)
    announce()
    GLib.unix_fd_add_full(GLib.PRIORITY_HIGH, reading, GLib.IO_HUP, release)
    GLib.idle_add(os.close, writing)
    return writing


@dbus.service.method(MAIN_IFACE, in_signature="", out_signature="a(ssssuu)")
def ListInhibitors(_):
    return held
