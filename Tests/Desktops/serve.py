"""The sandbox's side of remote.py. It answers each line, which is `list` or a test's name, with a line of JSON."""

import base64
import json
import sys
import traceback
import unittest
from collections.abc import Iterator
from pathlib import Path

from daemon import AUDIT_LOG
from desk import DeskTest
from desktops import DESKTOPS


def flatten(suite: unittest.TestSuite) -> Iterator[DeskTest]:
    for member in suite:
        if isinstance(member, unittest.TestSuite):
            yield from flatten(member)
        else:
            yield member


def find_tests() -> dict[str, DeskTest]:
    """Returns the tests that apply to this desktop, in the order that needs the fewest log-ins."""
    loader = unittest.TestLoader()
    suite = loader.discover(str(Path(__file__).parent))
    if loader.errors:
        sys.exit("\n".join(loader.errors))
    tests = [test for test in flatten(suite) if test.applies()]
    tests.sort(key=lambda test: (not test.logs_in, test.spends_session))
    return {test.name: test for test in tests}


def run(test: DeskTest) -> dict[str, object]:
    result = unittest.TestResult()
    test.run(result)
    failure = "\n".join(trace for _, trace in result.failures + result.errors)
    if not failure and not test.spends_session:
        try:
            test.clear_up()
        except Exception:  # noqa: BLE001
            failure = "The test passed, but the desk could not be put back.\n" + traceback.format_exc()
    if failure:
        failure += "\nxlull's events:\n" + AUDIT_LOG.read_text()[-4000:]
        test.keep_evidence()
    return {
        "failure": failure,
        "is_reusable": not failure and not test.spends_session,
        "files": {name: base64.b64encode(contents).decode() for name, contents in test.files.items()},
    }


def main(desktop: str) -> None:
    DeskTest.desktop = DESKTOPS[desktop]
    answers, sys.stdout = sys.stdout, sys.stderr
    tests = find_tests()
    for request in map(str.strip, sys.stdin):
        if request == "list":
            answer = [{"name": name, "logs_in": test.logs_in} for name, test in tests.items()]
        else:
            answer = run(tests[request])
        print(json.dumps(answer), file=answers, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
