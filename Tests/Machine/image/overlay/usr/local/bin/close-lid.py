"""Gives the guest a laptop's lid, closes it, and opens it again."""

import time

from evdev import UInput, ecodes

with UInput({ecodes.EV_SW: [ecodes.SW_LID]}, name="Lid Switch") as lid:
    # udev and logind need time to find the new device.
    time.sleep(5)
    for is_closed in (1, 0):
        lid.write(ecodes.EV_SW, ecodes.SW_LID, is_closed)
        lid.syn()
        time.sleep(2)
