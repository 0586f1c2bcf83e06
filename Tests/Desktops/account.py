"""The sandbox's only user."""

USER = "tester"
UID = 1000
PASSWORD = "sesame"
SESSION_ID = "c7"
DISPLAY = ":0"
