"""Stands in for polkitd and its agent. Usage: polkit.py ANSWER VERDICT-FILE"""

import sys
from pathlib import Path

import dbus.service
from dbus.mainloop.glib import DBusGMainLoop
from gi.repository import GLib

NAME = "org.freedesktop.PolicyKit1"
ACTION = "org.xlull.reveal"
RESULTS = {
    "yes": (True, False, {}),
    "no": (False, False, {}),
    "challenge": (False, True, {}),
    "dismissed": (False, False, {"polkit.dismissed": "true"}),
}


class Authority(dbus.service.Object):
    @dbus.service.method(f"{NAME}.Authority", "s", "a(ssssssuuua{ss})")
    def EnumerateActions(self, _locale):
        return [("other" if sys.argv[1] == "unknown" else ACTION, "", "", "", "", "", 1, 1, 1, {})]

    @dbus.service.method(f"{NAME}.Authority", "(sa{sv})sa{ss}us", "(bba{ss})")
    def CheckAuthorization(self, _subject, action, _details, may_ask, _cancellation):
        if action != ACTION or sys.argv[1] == "unknown":
            raise dbus.DBusException(f"Action {action} is not registered", name=f"{NAME}.Error.Failed")
        return RESULTS[Path(sys.argv[2]).read_text() if may_ask else sys.argv[1]]


bus = dbus.SystemBus(mainloop=DBusGMainLoop())
Authority(bus, "/org/freedesktop/PolicyKit1/Authority")
bus.request_name(NAME)
print("ready", flush=True)
GLib.MainLoop().run()
