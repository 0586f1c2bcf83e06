"""As much of GDM as GNOME's lock screen needs. It compares the password itself, where the real GDM asks PAM."""

from typing import ClassVar

from account import PASSWORD
from gi.repository import Gio, GLib
from logind import Session
from service import Service, ServiceWithProperties, method

NAME = "org.gnome.DisplayManager"


class Verifier(Service):
    """One conversation with the lock screen. Each signal waits until the call before it has its reply."""

    interface = f"{NAME}.UserVerifier"
    paths: ClassVar = ["/org/gnome/DisplayManager/Session"]
    signals: ClassVar = {
        "ConversationStarted": "s",
        "ConversationStopped": "s",
        "SecretInfoQuery": "s s",
        "VerificationComplete": "s",
    }

    def __init__(self, connection: Gio.DBusConnection, session: Session) -> None:
        super().__init__(connection)
        self.session = session

    @method("Cancel")
    @method("EnableExtensions", "as")
    def ignore(self, *_values: object) -> None:
        pass

    @method("BeginVerificationForUser", "s s")
    def ask(self, service: str, _user: str) -> None:
        if service == "gdm-password":
            GLib.idle_add(self.emit, "ConversationStarted", service)
            GLib.idle_add(self.emit, "SecretInfoQuery", service, "Password:")

    @method("AnswerQuery", "s s")
    def judge(self, service: str, answer: str) -> None:
        if answer != PASSWORD:
            GLib.idle_add(self.emit, "ConversationStopped", service)
            return
        GLib.idle_add(self.emit, "VerificationComplete", service)
        GLib.idle_add(self.session.unlock)


class Manager(ServiceWithProperties):
    interface = f"{NAME}.Manager"
    paths: ClassVar = ["/org/gnome/DisplayManager/Manager"]
    initial: ClassVar = {"Version": "'43.0'"}

    def __init__(self, bus: Gio.DBusConnection, session: Session) -> None:
        super().__init__(bus)
        self.session = session
        self.server = Gio.DBusServer.new_sync(
            "unix:abstract=reauthentication", Gio.DBusServerFlags.NONE, Gio.dbus_generate_guid()
        )
        self.server.connect("new-connection", self.accept)
        self.server.start()

    def accept(self, _server: Gio.DBusServer, connection: Gio.DBusConnection) -> bool:
        Verifier(connection, self.session)
        return True

    @method("RegisterSession", "a{sv}")
    def register_session(self, _details: dict) -> None:
        pass

    @method("OpenReauthenticationChannel", "s", "s")
    def open_channel(self, _user: str) -> str:
        return self.server.get_client_address()
