"""Options that several commands share."""

import re
from argparse import ArgumentTypeError

from tools.site.copies import BOOK


def chapters(text: str) -> list[int]:
    """The chapters in a list such as "1,2" or "1-3,5". An empty text names none."""
    known = sorted(int(path.name[:2]) for path in (BOOK / "chapters").glob("[0-9][0-9]-*.ipynb"))
    chosen: set[int] = set()
    for item in text.replace(",", " ").split():
        found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", item)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not span or not set(span) <= set(known):
            raise ArgumentTypeError(
                f"{item!r} is not among the chapters {known[0]} to {known[-1]}. Write a list such as 1,2 or 1-3."
            )
        chosen.update(span)
    return sorted(chosen)
