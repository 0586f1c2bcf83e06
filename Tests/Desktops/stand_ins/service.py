"""An object on D-Bus whose methods are those of a Python class."""

from collections.abc import Callable
from typing import ClassVar

from gi.repository import Gio, GLib

PROPERTIES = "org.freedesktop.DBus.Properties"


def method(name: str, takes: str = "", gives: str = "") -> Callable[[Callable], Callable]:
    """Exports a function as a D-Bus method. The decorator can be repeated. Spaces separate the types in `takes`."""

    def export(function: Callable) -> Callable:
        function.exports = {**getattr(function, "exports", {}), name: (takes, gives)}
        return function

    return export


def arguments(types: str, direction: str) -> str:
    return "".join(f'<arg type="{code}" direction="{direction}"/>' for code in types.split())


class Service:
    interface: ClassVar[str]
    # Signals are sent from the first path.
    paths: ClassVar[list[str]]
    # Qt subscribes to a signal only if the object declares it.
    signals: ClassVar[dict[str, str]] = {}

    def __init__(self, bus: Gio.DBusConnection) -> None:
        self.bus = bus
        self.methods = {
            name: (getattr(self, attribute), *types)
            for attribute, function in vars(type(self)).items()
            for name, types in getattr(function, "exports", {}).items()
        }
        description = Gio.DBusNodeInfo.new_for_xml(self.describe()).interfaces[0]
        for path in self.paths:
            bus.register_object(path, description, self.dispatch)

    def describe(self) -> str:
        members = [f'<signal name="{name}">{arguments(types, "out")}</signal>' for name, types in self.signals.items()]
        for name, (_, takes, gives) in self.methods.items():
            members.append(f'<method name="{name}">{arguments(takes, "in")}{arguments(gives, "out")}</method>')
        return f'<node><interface name="{self.interface}">{"".join(members + self.describe_properties())}</interface></node>'

    def describe_properties(self) -> list[str]:
        return []

    def dispatch(self, *details: object) -> None:
        _, sender, _, _, name, values, call = details
        print(sender, name, values)
        function, _, gives = self.methods[name]
        try:
            answer = function(*values.unpack())
        except KeyError as error:
            call.return_dbus_error("org.freedesktop.DBus.Error.InvalidArgs", f"There is no {error}.")
            return
        if gives == "h":
            call.return_value_with_unix_fd_list(GLib.Variant("(h)", [0]), Gio.UnixFDList.new_from_array([answer]))
        else:
            call.return_value(GLib.Variant(f"({gives})", [answer] if gives else []))

    def emit(self, name: str, *values: object) -> None:
        body = GLib.Variant(f"({self.signals[name].replace(' ', '')})", values)
        self.bus.emit_signal(None, self.paths[0], self.interface, name, body)


class Properties(Service):
    """Answers in Gio's place, because Gio refuses the empty interface name that loginctl asks for."""

    interface = PROPERTIES
    signals: ClassVar = {"PropertiesChanged": "s a{sv} as"}

    def __init__(self, owner: "ServiceWithProperties", values: dict[str, GLib.Variant]) -> None:
        self.paths = owner.paths
        self.owner = owner
        self.values = values
        super().__init__(owner.bus)

    @method("Get", "s s", "v")
    def get(self, _interface: str, name: str) -> GLib.Variant:
        return self.values[name]

    @method("GetAll", "s", "a{sv}")
    def get_all(self, _interface: str) -> dict[str, GLib.Variant]:
        return self.values

    def change(self, name: str, value: object) -> None:
        if self.values[name].unpack() != value:
            self.values[name] = GLib.Variant(self.values[name].get_type_string(), value)
            self.emit("PropertiesChanged", self.owner.interface, {name: self.values[name]}, [])


class ServiceWithProperties(Service):
    # Each value is in GVariant's text form.
    initial: ClassVar[dict[str, str]]

    def __init__(self, bus: Gio.DBusConnection) -> None:
        self.bus = bus
        self.properties = Properties(
            self, {name: GLib.Variant.parse(None, text) for name, text in self.initial.items()}
        )
        super().__init__(bus)

    def describe_properties(self) -> list[str]:
        return [
            f'<property name="{name}" type="{value.get_type_string()}" access="read"/>'
            for name, value in self.properties.values.items()
        ]
