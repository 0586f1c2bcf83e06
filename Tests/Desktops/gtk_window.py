"""A window of one colour that prints each key it gets, and has a menu.

Usage: gtk_window.py CLASS COLOUR X Y
With a class that begins with Drawn it draws its own title bar, as browsers do.
F5 opens a modal dialog. F6 moves it to the second workspace, F7 minimises it and F8 maximises
it or takes that back. F9 or SIGUSR1 makes it grab the keyboard, and F4 the pointer too.
SIGUSR2 makes it draw a frame.
"""

import signal
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("GdkX11", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GdkX11, GLib, Gtk

KEY_EVENTS = Gdk.EventMask.KEY_PRESS_MASK | Gdk.EventMask.KEY_RELEASE_MASK


def grab_keyboard(widget: Gtk.Widget) -> None:
    seat = widget.get_display().get_default_seat()
    seat.get_keyboard().grab(widget.get_window(), Gdk.GrabOwnership.NONE, False, KEY_EVENTS, None, Gdk.CURRENT_TIME)


def redraw(widget: Gtk.Widget) -> bool:
    widget.queue_draw()
    return GLib.SOURCE_CONTINUE


def note_key(widget: Gtk.Widget, event: Gdk.EventKey) -> bool:
    if event.keyval == Gdk.KEY_F4:
        widget.get_display().get_default_seat().grab(widget.get_window(), Gdk.SeatCapabilities.ALL, False)
    if event.keyval == Gdk.KEY_F5:
        Gtk.Dialog(title="Dialog", transient_for=widget, modal=True, use_header_bar=True).show_all()
    if event.keyval == Gdk.KEY_F6:
        GdkX11.X11Window.move_to_desktop(widget.get_window(), 1)
    if event.keyval == Gdk.KEY_F7:
        widget.iconify()
    if event.keyval == Gdk.KEY_F9:
        grab_keyboard(widget)
    if event.keyval == Gdk.KEY_F8:
        (widget.unmaximize if widget.is_maximized() else widget.maximize)()
    print("key", Gdk.keyval_name(event.keyval), flush=True)
    return False


def make_menu() -> Gtk.Menu:
    menu = Gtk.Menu()
    for label in "Copy", "Paste":
        menu.append(Gtk.MenuItem(label=label))
    menu.show_all()
    menu.connect("key-press-event", note_key)
    menu.connect("map-event", lambda *_: print("menu", flush=True))
    return menu


def main(name: str, colour: str, x: str, y: str) -> None:
    GLib.set_prgname(name.lower())
    Gdk.set_program_class(name)
    style = Gtk.CssProvider()
    style.load_from_data(f"box {{ background: {colour}; }}".encode())
    contents = Gtk.Box()
    contents.get_style_context().add_provider(style, Gtk.STYLE_PROVIDER_PRIORITY_USER)
    menu = make_menu()
    window = Gtk.Window(title=name, default_width=260, default_height=180)
    if name.startswith("Drawn"):
        window.set_titlebar(Gtk.HeaderBar(title=name))
    window.add(contents)
    window.add_events(Gdk.EventMask.BUTTON_PRESS_MASK)
    window.connect("key-press-event", note_key)
    window.connect("button-press-event", lambda _, event: event.button == 3 and menu.popup_at_pointer(event))
    window.connect("map-event", lambda *_: print("mapped", flush=True))
    window.connect("configure-event", lambda _, event: print("size", event.width, event.height, flush=True))
    window.connect("draw", lambda *_: print("frame", flush=True))
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR1, grab_keyboard, window)
    GLib.unix_signal_add(GLib.PRIORITY_DEFAULT, signal.SIGUSR2, redraw, window)
    window.move(int(x), int(y))
    window.show_all()
    print("window", window.get_window().get_xid(), flush=True)
    Gtk.main()


if __name__ == "__main__":
    main(*sys.argv[1:])
