"""Boots the guest, installs the package, and runs the tests. Usage: Tests/Machine IMAGE PACKAGE [PART-OF-A-NAME...]"""

import signal
import sys
import tempfile
import time
import unittest
from pathlib import Path

from desk import SCREENSHOTS, DeskTest
from guest import Guest, booted


class Progress(unittest.TextTestResult):
    """Prints which test of how many is running, and how long the run has lasted."""

    total = 0
    began = time.monotonic()

    def getDescription(self, test: unittest.TestCase) -> str:
        minutes = (time.monotonic() - self.began) / 60
        return f"[{self.testsRun}/{self.total}, {minutes:.0f} min] {test.id()}"


def find_tests(name_parts: list[str]) -> unittest.TestSuite:
    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{part}*" for part in name_parts] or None
    tests = loader.discover(str(Path(__file__).parent))
    if tests.countTestCases() == 0:
        sys.exit(f"No test's name has {' or '.join(name_parts)} in it.")
    return tests


def run_tests(guest: Guest, tests: unittest.TestSuite) -> bool:
    DeskTest.guest = guest
    Progress.total = tests.countTestCases()
    return unittest.TextTestRunner(verbosity=2, resultclass=Progress).run(tests).wasSuccessful()


def main(image: str, package: str, *name_parts: str) -> int:
    tests = find_tests(list(name_parts))
    deb = Path(package).resolve()
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.default_int_handler)
    with tempfile.TemporaryDirectory() as folder, booted(Path(image), deb, Path(folder)):
        print("Booting the guest, which takes a minute or two.", file=sys.stderr)
        guest = Guest(Path(folder))
        guest.await_boot()
        print(f"Installing {deb.name}. Screenshots go to {SCREENSHOTS}.", file=sys.stderr)
        guest.run(f"head -c {deb.stat().st_size} /dev/vdb >/tmp/xlull.deb; dpkg -i /tmp/xlull.deb")
        return 0 if run_tests(guest, tests) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
