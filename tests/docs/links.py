"""Checks that each link between the project's Markdown pages leads to a file, and to a heading in it."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED = re.compile(r"^ *```.*?^ *```", re.M | re.S)
LINK = re.compile(r"`[^`\n]*`|\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]*))?\)")


@cache
def prose_of(page: Path) -> str:
    return FENCED.sub("", page.read_text("utf-8"))


def anchors_of(page: Path) -> set[str]:
    """As GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in LINK.finditer(prose_of(page)):
        if link[1] is None:  # code, in which brackets are no link
            continue
        target = (page.parent / link[1]).resolve() if link[1] else page
        if not target.exists():
            yield f"{page}: there is no {link[1]}"
        elif link[2] and link[2] not in anchors_of(target):
            yield f"{page}: {target.name} has no heading #{link[2]}"


if __name__ == "__main__":
    pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
    sys.exit("\n".join(message for page in pages for message in broken_links(page)) or None)
