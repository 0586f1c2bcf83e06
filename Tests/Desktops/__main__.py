"""Runs the tests on real desktops, as root. Usage: Tests/Desktops ROOTS-FOLDER XLULL-PREFIX [WORD...]

A word is a release, a desktop, or a part of a test's name. Without a word of one kind, all of that kind are run.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

from desktops import DESKTOPS, RELEASES
from remote import RemoteTest, Site


class Progress(unittest.TextTestResult):
    """Prints which test of how many is running, and how long the run has lasted."""

    total = 0
    began = time.monotonic()

    def getDescription(self, test: unittest.TestCase) -> str:
        minutes, seconds = divmod(int(time.monotonic() - self.began), 60)
        return f"[{self.testsRun}/{self.total}, {minutes}:{seconds:02}] {test.id()}"


def choose_sites(roots: Path, prefix: Path, words: set[str]) -> list[Site]:
    releases = words & set(RELEASES) or set(RELEASES)
    desktops = words & set(DESKTOPS) or set(DESKTOPS)
    return [
        Site(roots, prefix, release, desktop.name)
        for release in RELEASES
        for desktop in DESKTOPS.values()
        if release in releases and release in desktop.releases and desktop.name in desktops
    ]


def find_tests(sites: list[Site], name_parts: set[str]) -> list[RemoteTest]:
    tests = [test for site in sites for test in site.tests()]
    for part in name_parts:
        if not any(part in test.name for test in tests):
            sys.exit(f"No test of these desktops has {part} in its name.")
    return [test for test in tests if not name_parts or any(part in test.name for part in name_parts)]


def main(roots: str, prefix: str, *words: str) -> int:
    if os.geteuid() != 0:
        sys.exit("The sandboxes need root.")
    if not shutil.which("mmdebstrap"):
        sys.exit("The roots need the package mmdebstrap.")
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    os.umask(0o022)
    sites = choose_sites(Path(roots).resolve(), Path(prefix).resolve(), set(words))
    if not sites:
        sys.exit("That release does not have that desktop.")
    for release in dict.fromkeys(site.release for site in sites):
        subprocess.run([Path(__file__).parent / "roots/build", roots, release], check=True)
    tests = find_tests(sites, set(words) - {*RELEASES, *DESKTOPS})
    print(f"Screenshots, and the logs of failures, go to {roots}/screenshots.", file=sys.stderr)
    Progress.total = len(tests)
    Progress.began = time.monotonic()
    try:
        result = unittest.TextTestRunner(verbosity=2, resultclass=Progress).run(unittest.TestSuite(tests))
    finally:
        RemoteTest.close_sandbox()
    return 0 if result.wasSuccessful() else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 2 else __doc__)
