"""Runs a painter as the daemon does, sends it a short message, and at SIGUSR1 a long one. Exits as the painter does."""

import os
import signal
import socket
import subprocess
import sys

signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGUSR1})
theirs, ours = socket.socketpair()
handed = os.dup2(theirs.fileno(), 9)
painter = subprocess.Popen(sys.argv[1], pass_fds=[handed])
ours.sendall(b"bad-settings\tshort\n")
signal.sigwait({signal.SIGUSR1})
# Each new glyph is a request to the server.
ours.sendall(f"notice\t{''.join(map(chr, range(0xC0, 0x240)))}\nbad-settings\tlong\n".encode())
print("sent", flush=True)
sys.exit(painter.wait())
