"""Inhibits as a browser does, prints each cookie or error, and keeps running: inhibit.py PATH NAME COUNT [release]"""

import signal
import sys

import dbus

path, name, count = sys.argv[1:4]
service = "org.freedesktop.ScreenSaver"
saver = dbus.Interface(dbus.SessionBus().get_object(service, path), service)
for _ in range(int(count)):
    try:
        cookie = saver.Inhibit(name, "video-playing")
        if "release" in sys.argv:
            saver.UnInhibit(cookie)
        print(int(cookie), flush=True)
    except dbus.DBusException as error:
        print(error.get_dbus_name(), flush=True)
print("done", flush=True)
signal.pause()
