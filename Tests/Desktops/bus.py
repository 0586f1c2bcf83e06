"""A connection to the session bus."""

import os

from gi.repository import Gio, GLib


class Bus:
    def __init__(self) -> None:
        flags = Gio.DBusConnectionFlags.AUTHENTICATION_CLIENT | Gio.DBusConnectionFlags.MESSAGE_BUS_CONNECTION
        self.connection = Gio.DBusConnection.new_for_address_sync(os.environ["DBUS_SESSION_BUS_ADDRESS"], flags)

    def close(self) -> None:
        self.connection.close_sync()

    def call(self, service: str, method: str, types: str = "", *values: object, **address: str) -> object:
        """Returns the first value of the reply. The `path` and the `interface` follow from the service by default."""
        path = address.get("path", "/" + service.replace(".", "/"))
        interface = address.get("interface", service)
        body = GLib.Variant(f"({types})", values)
        reply = self.connection.call_sync(service, path, interface, method, body, None, Gio.DBusCallFlags.NONE, -1)
        return next(iter(reply.unpack()), None)

    def owner(self, name: str) -> int | None:
        """Returns the pid of the process that has the name."""
        try:
            return self.call("org.freedesktop.DBus", "GetConnectionUnixProcessID", "s", name)
        except GLib.Error:
            return None
