"""A red window that prints the input it gets, and obeys lines from a FIFO: app.py gtk|glass|tk TITLE FIFO"""

import os
import sys

kind, title, fifo = sys.argv[1:]
commands = os.open(fifo, os.O_RDWR)


def say(*words):
    print(*words, flush=True)


def obey(actions):
    for line in os.read(commands, 4096).decode().splitlines():
        verb, _, rest = line.partition(" ")
        actions[verb](rest)
        say("did", line)
    return True


def run_gtk():
    import gi

    gi.require_version("Gtk", "3.0")
    gi.require_version("Gdk", "3.0")
    from gi.repository import GLib

    GLib.set_prgname("records")
    from gi.repository import Gdk, Gtk

    style = Gtk.CssProvider()
    style.load_from_data(b"window, menu, menuitem { background: #f00; }")
    Gtk.StyleContext.add_provider_for_screen(Gdk.Screen.get_default(), style, 800)

    def show(name, parent=None):
        window = Gtk.Window(title=name, transient_for=parent)
        window.set_default_size(*((120, 90) if parent else (300, 200)))
        if kind == "glass":
            window.set_visual(window.get_screen().get_rgba_visual())
        window.add_events(Gdk.EventMask.SCROLL_MASK | Gdk.EventMask.BUTTON_PRESS_MASK)
        window.connect("key-press-event", lambda _, event: say("key", Gdk.keyval_name(event.keyval)))
        window.connect("button-press-event", lambda *_: say("click") or True)
        window.connect("scroll-event", lambda *_: say("scroll") or True)
        window.connect("delete-event", lambda *_: say("asked to close") or True)
        window.show_all()
        return window

    main = show(title)
    menu = Gtk.Menu()
    menu.append(Gtk.MenuItem(label="Recent records"))
    menu.show_all()
    corner = Gdk.Gravity.NORTH_WEST
    actions = {
        "title": main.set_title,
        "window": show,
        "dialog": lambda name: show(name, main),
        "menu": lambda _: menu.popup_at_rect(main.get_window(), Gdk.Rectangle(), corner, corner, None),
        "copy": lambda text: Gtk.Clipboard.get(Gdk.SELECTION_CLIPBOARD).set_text(text, -1),
        "redraw": lambda _: main.queue_draw(),
    }
    GLib.io_add_watch(commands, GLib.PRIORITY_DEFAULT, GLib.IO_IN, lambda *_: obey(actions))
    Gtk.main()


def run_tk():
    import tkinter

    main = tkinter.Tk(className="Records")
    main.title(title)
    main.configure(background="#f00", width=300, height=200)
    main.bind("<Key>", lambda event: say("key", event.keysym))
    main.bind("<Button>", lambda event: say("click" if event.num < 4 else "scroll"))
    actions = {
        "title": main.title,
        # A new child window, which starts above all the others.
        "redraw": lambda _: tkinter.Frame(main, background="#f00").place(relwidth=1, relheight=1) or main.update(),
    }
    main.createfilehandler(commands, tkinter.READABLE, lambda *_: obey(actions))
    main.mainloop()


run_tk() if kind == "tk" else run_gtk()
