"""Puts stand-ins for logind and GDM on the sandbox's system bus, since neither real one runs in a chroot."""

import gdm
import logind
from gi.repository import Gio, GLib


def main() -> None:
    logind.write_state_files()
    bus = Gio.bus_get_sync(Gio.BusType.SYSTEM)
    session = logind.Session(bus)
    logind.Manager(bus, session)
    logind.Seat(bus)
    logind.User(bus)
    gdm.Manager(bus, session)
    # sandbox/boot waits for logind's name, so that name is requested last.
    for name in gdm.NAME, logind.NAME:
        Gio.bus_own_name_on_connection(bus, name, Gio.BusNameOwnerFlags.NONE)
    GLib.MainLoop().run()


if __name__ == "__main__":
    main()
