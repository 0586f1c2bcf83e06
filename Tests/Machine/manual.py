"""The examples in the manual, so that the tests run what a reader would paste."""

import re

from desk import CHECKOUT


def man_example(containing: str) -> str:
    """Returns an example from the man pages, adapted to the package, which puts the programs on the PATH."""
    page = "".join((CHECKOUT / "man" / name).read_text() for name in ("xlull.1", "xlull.7"))
    for escape, text in (r"\-", "-"), (r"\(aq", "'"), (r"\&", ""), (r"\e", "\\"), ("~/.local/bin/", ""):
        page = page.replace(escape, text)
    return only(re.findall(r"^\.nf\n(.*?)^\.fi$", page, re.DOTALL | re.MULTILINE), containing)


def docs_example(page: str, containing: str) -> str:
    """Returns an example from a page in docs, adapted to run as root, because the guest has no sudo."""
    text = (CHECKOUT / "docs" / page).read_text().replace("sudo ", "")
    return only(re.findall(r"^```\w+\n(.*?)^```$", text, re.DOTALL | re.MULTILINE), containing)


def only(examples: list[str], containing: str) -> str:
    found = [example for example in examples if containing in example]
    assert len(found) == 1, f"{len(found)} examples have {containing!r}"
    return found[0]
