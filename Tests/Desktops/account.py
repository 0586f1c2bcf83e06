"""The sandbox's only user."""

USER = "tester"
UID = 1000
PASSWORD = "sesame"
SESSION_ID = "c7"
# Processes in a sandbox are visible from outside it. With a low number, the end-to-end tests would take a sandbox's
# locker for one on their own display.
DISPLAY = ":77"
