"""What the tests know of each desktop. None of it comes from xlull."""

from dataclasses import dataclass

RELEASES = "bookworm", "trixie"


@dataclass(frozen=True)
class Setting:
    """A desktop's setting, as one shell command that changes it and one that undoes the change."""

    change: str
    undo: str


def gsetting(schema: str, key: str, value: str) -> Setting:
    return Setting(f"gsettings set {schema} {key} {value}", f"gsettings reset {schema} {key}")


def xfce_switch_off(path: str) -> Setting:
    query = f"xfconf-query -c xfce4-screensaver -p {path} --create -t bool -s"
    return Setting(f"{query} false", f"{query} true")


def bus_call(service: str, method: str) -> str:
    return f"dbus-send --session --print-reply --dest={service} /{service.replace('.', '/')} {service}.{method}"


@dataclass(frozen=True)
class Blank:
    """How to have the screensaver cover the screen with no lock."""

    command: str
    setting: Setting | None = None


@dataclass(frozen=True, kw_only=True)
class Desktop:
    name: str
    releases: tuple[str, ...] = RELEASES
    # The value of XDG_CURRENT_DESKTOP.
    identity: str
    # A shell script that runs in the new home folder, and finally execs the desktop's session.
    session: str
    # The desktop has started when these names are on the session bus.
    services: tuple[str, ...]
    # The bus name whose GetActive method reports the screensaver's state. xscreensaver has none.
    screensaver: str | None
    # What `xlull --check` may call the lock screen.
    lock_screen_pattern: str
    lock_command: str
    blank: Blank | None
    lock_switched_off: Setting | None
    # True if another program can tell the desktop's lock from a blanked screen or a grace period.
    shows_that_it_locked: bool
    # Whether `xlull --unlock` has a way to end the lock screen.
    unlocks_on_request: bool
    # Whether `loginctl unlock-session` ends the lock screen.
    unlocks_for_logind: bool = True
    # True if the desktop, as installed here, locks when logind announces a sleep.
    locks_before_sleep: bool = True
    # The seconds that pass before the desktop reports a new inhibitor to other programs.
    inhibitor_delay: float = 0
    # False for LXQt, whose polkit agent shows an extra box after each failure, and ignores a request to close its
    # dialog.
    has_tidy_agent: bool = True
    # The key that brings up the password field.
    wake_key: str = "Shift_L"


CINNAMON = Desktop(
    name="cinnamon",
    identity="X-Cinnamon",
    session="exec cinnamon-session-cinnamon",
    services=("org.Cinnamon", "org.cinnamon.ScreenSaver", "org.freedesktop.ScreenSaver"),
    screensaver="org.cinnamon.ScreenSaver",
    lock_screen_pattern="cinnamon",
    lock_command="cinnamon-screensaver-command --lock",
    blank=Blank(
        "cinnamon-screensaver-command --activate", gsetting("org.cinnamon.desktop.screensaver", "lock-enabled", "false")
    ),
    # Cinnamon's lockdown key only hides the menu entry. A request to lock still works.
    lock_switched_off=None,
    shows_that_it_locked=True,
    unlocks_on_request=True,
)

PLASMA_SETTINGS = "~/.config/kscreenlockerrc"
PLASMA_RELOAD = (
    "dbus-send --session --print-reply --dest=org.kde.screensaver /ScreenSaver org.kde.screensaver.configure"
)

PLASMA = Desktop(
    name="plasma",
    identity="KDE",
    session="exec startplasma-x11",
    services=("org.kde.plasmashell", "org.freedesktop.ScreenSaver", "org.kde.Solid.PowerManagement.PolicyAgent"),
    screensaver="org.freedesktop.ScreenSaver",
    lock_screen_pattern="ksmserver",
    lock_command=bus_call("org.freedesktop.ScreenSaver", "Lock"),
    blank=None,
    lock_switched_off=Setting(
        f"printf '%s\\n' '[Daemon]' RequirePassword=false >{PLASMA_SETTINGS}; {PLASMA_RELOAD}",
        f"rm {PLASMA_SETTINGS}; {PLASMA_RELOAD}",
    ),
    shows_that_it_locked=False,
    unlocks_on_request=False,
    inhibitor_delay=5,
)

MATE = Desktop(
    name="mate",
    identity="MATE",
    session="exec mate-session",
    services=("org.mate.Panel", "org.mate.ScreenSaver"),
    screensaver="org.mate.ScreenSaver",
    lock_screen_pattern="mate",
    lock_command="mate-screensaver-command --lock",
    blank=Blank("mate-screensaver-command --activate", gsetting("org.mate.screensaver", "lock-enabled", "false")),
    lock_switched_off=gsetting("org.mate.lockdown", "disable-lock-screen", "true"),
    # MATE leaves locking before sleep to its power manager, which is not installed.
    locks_before_sleep=False,
    shows_that_it_locked=False,
    unlocks_on_request=True,
)

XFCE = Desktop(
    name="xfce",
    releases=("trixie",),
    identity="XFCE",
    session="exec startxfce4",
    services=("org.xfce.Panel", "org.xfce.PowerManager", "org.xfce.ScreenSaver"),
    screensaver="org.xfce.ScreenSaver",
    lock_screen_pattern="xfce",
    lock_command="xflock4",
    blank=Blank("xfce4-screensaver-command --activate", xfce_switch_off("/lock/saver-activation/enabled")),
    lock_switched_off=xfce_switch_off("/lock/enabled"),
    shows_that_it_locked=False,
    unlocks_on_request=True,
)

GNOME = Desktop(
    name="gnome",
    identity="GNOME",
    # GNOME 43 needs --builtin to run without systemd. GNOME 48 detects that by itself, and lacks the flag.
    session="exec gnome-session --disable-acceleration-check $(gnome-session --help | grep -o -e --builtin)",
    services=("org.gnome.Shell.ScreenShield", "org.gnome.ScreenSaver", "org.freedesktop.ScreenSaver"),
    screensaver="org.gnome.ScreenSaver",
    lock_screen_pattern="gnome",
    lock_command=bus_call("org.gnome.ScreenSaver", "Lock"),
    blank=Blank(
        bus_call("org.gnome.ScreenSaver", "SetActive boolean:true"),
        gsetting("org.gnome.desktop.screensaver", "lock-enabled", "false"),
    ),
    lock_switched_off=gsetting("org.gnome.desktop.lockdown", "disable-lock-screen", "true"),
    shows_that_it_locked=True,
    unlocks_on_request=True,
    wake_key="space",
)

LXQT = Desktop(
    name="lxqt",
    identity="LXQt",
    # LXQt would ask which window manager to run, and an animation could have the colour of a window.
    session=r"""
        mkdir -p .config/lxqt
        printf '%s\n' '[General]' window_manager=openbox >.config/lxqt/session.conf
        printf '%s\n' 'mode: blank' 'fade: False' 'unfade: False' 'splash: False' >.xscreensaver
        exec startlxqt
        """,
    services=("org.lxqt.session", "org.kde.StatusNotifierWatcher", "org.freedesktop.ScreenSaver"),
    screensaver=None,
    lock_screen_pattern="xscreensaver",
    lock_command="xscreensaver-command -lock",
    blank=Blank("xscreensaver-command -activate"),
    lock_switched_off=None,
    shows_that_it_locked=True,
    unlocks_on_request=False,
    unlocks_for_logind=False,
    has_tidy_agent=False,
)

DESKTOPS = {desktop.name: desktop for desktop in (CINNAMON, PLASMA, MATE, XFCE, GNOME, LXQT)}
