#!/usr/bin/python3 -I
# Without -I, Python would first run code from the user's home folder.
"""An example of a login command for xlull: login.py URL

It asks for a name and a password, and exits 0 if the URL takes them by HTTP Basic authentication.
For an application with another way to log in, change `is_accepted`. It needs Tk (Debian: python3-tk).
"""

import base64
import sys
import tkinter
import urllib.error
import urllib.request
from http import HTTPStatus
from tkinter import ttk

PATIENCE_SECONDS = 10


def status_of(url: str, authorization: str | None = None) -> int:
    request = urllib.request.Request(url)
    if authorization:
        # A redirect must not carry the password to another site.
        request.add_unredirected_header("Authorization", authorization)
    try:
        with urllib.request.urlopen(request, timeout=PATIENCE_SECONDS) as response:
            # A redirect may lead to a page that says the password is wrong.
            return int(response.status) if response.url == url else HTTPStatus.FOUND
    except urllib.error.HTTPError as error:
        return error.code


def is_accepted(url: str, name: str, password: str) -> bool:
    # A page that is open to all would take any password.
    if status_of(url) != HTTPStatus.UNAUTHORIZED:
        raise ValueError(f"{url} does not ask for a password")
    token = base64.b64encode(f"{name}:{password}".encode()).decode()
    return status_of(url, f"Basic {token}") == HTTPStatus.OK


def ask(url: str) -> bool:
    window = tkinter.Tk(className="xlull-login")
    window.title("Log in")
    window.attributes("-type", "dialog", "-topmost", True)
    form = ttk.Frame(window, padding=16)
    form.pack()
    name = ttk.Entry(form, width=28)
    password = ttk.Entry(form, width=28, show="•")
    for row, (label, field) in enumerate([("Name", name), ("Password", password)]):
        ttk.Label(form, text=label).grid(row=row, column=0, sticky="w", padx=(0, 12))
        field.grid(row=row, column=1, pady=4)
    advice = ttk.Label(form, text="Enter logs in, and Escape cancels.", wraplength=320)
    advice.grid(row=2, columnspan=2, pady=(8, 0))
    has_logged_in = False

    def submit() -> None:
        nonlocal has_logged_in
        try:
            has_logged_in = is_accepted(url, name.get(), password.get())
            advice["text"] = "The name or the password is wrong."
        except (OSError, ValueError) as error:
            advice["text"] = f"Cannot log in: {error}"
        password.delete(0, "end")
        if has_logged_in:
            window.destroy()

    name.bind("<Return>", lambda _: password.focus())
    password.bind("<Return>", lambda _: submit())
    window.bind("<Escape>", lambda _: window.destroy())
    window.wait_visibility()
    name.focus_force()
    window.mainloop()
    return has_logged_in


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: login.py URL")
    sys.exit(0 if ask(sys.argv[1]) else 1)
