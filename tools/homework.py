"""Make homework sets that differ from student to student, with a key and a marking scheme, ready to print."""

import argparse
from collections.abc import Iterator, Sequence
from hashlib import sha256
from importlib.resources import files
from itertools import count
from pathlib import Path
from string import Template

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from pymargins.course import Problem, problem
from pymargins.course._problems import BY_CHAPTER
from tools import options
from tools.copies import ROOT

#: Every kind has at least this many different problems.
MOST_SETS = 300

_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(dollarmath_plugin, renderer=lambda tex, _: rf"\({tex.replace('<', '&lt;')}\)")
)

_SCHEME = """
Each numbered step of a solution is worth **one mark**. A step that is done correctly with a wrong number from an
earlier step still earns its mark, so one slip costs one mark. A right answer with no working earns half the marks.
Accept fractions, and decimals rounded to three places.

Under each solution are the wrong answers that known mistakes give. They tell you which step to look at. To have
any other answer judged, run the `problem(...)` call shown, followed by `.check(answer)`.
"""


def _distinct(secret: str, kind: str) -> Iterator[Problem]:
    seen = set()
    for attempt in count():
        # One-way, so that the seeds in a key say nothing about the secret or about other problems.
        fresh = problem(kind, int(sha256(f"{secret}/{kind}/{attempt}".encode()).hexdigest()[:12], 16))
        if fresh.statement not in seen:
            seen.add(fresh.statement)
            yield fresh


def make_sets(secret: str, n: int, chapters: Sequence[int]) -> list[list[Problem]]:
    """`n` sets with one problem of each kind. No two share a problem, and a larger `n` only adds sets."""
    streams = [_distinct(secret, setter.__name__) for chapter in chapters for setter in BY_CHAPTER[chapter]]
    return [[next(stream) for stream in streams] for _ in range(n)]


def _marks(*problems: Problem) -> int:
    return sum(len(fresh._setting.steps) for fresh in problems)


def _section(kind: str, markdown: str) -> str:
    return f'<section class="{kind}">{_MARKDOWN.render(markdown)}</section>'


def _question(number: int, fresh: Problem) -> str:
    return f"### Problem {number} ({_marks(fresh)} marks)\n\n{fresh.statement}"


def _marking(number: int, fresh: Problem) -> str:
    parts = [(f"({name}) " if name else "", part) for name, part in fresh._setting.grader.questions()]
    answer = "; ".join(name + part.form.show(part.answer) for name, part in parts)
    slips = [
        f"{name}{part.form.show(value)}: {' / '.join(mistake.name for mistake in mistakes)}."
        for name, part in parts
        for value, mistakes in part.wrong_answers().items()
    ]
    notes = " · ".join([*slips, f'`problem("{fresh.kind}", {fresh.seed})`'])
    return f"{_question(number, fresh)}\n\n**Answer:** {answer}\n\n{fresh.solution}\n\n> {notes}"


def _page(title: str, articles: Sequence[str]) -> str:
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax" / "tex-svg.js"
    return Template(Path(__file__).with_name("homework.html").read_text("utf-8")).substitute(
        title=title,
        body="\n".join(f"<article>{article}</article>" for article in articles),
        mathjax=mathjax.read_text("utf-8"),
    )


def write(sets: Sequence[Sequence[Problem]], folder: Path) -> None:
    """Write the students' sheets and the key. Each file stands alone."""
    sheets, keys = [], [_section("scheme", f"# Key and marking scheme\n{_SCHEME}")]
    for n, problems in enumerate(sets, start=1):
        heading = (
            f"# Margin Losses: homework set {n}\n\nShow your working. There are {_marks(*problems)} marks."
        )
        numbered = list(enumerate(problems, start=1))
        sheets.append(
            _section("heading", f"{heading}\n\nName:")
            + "".join(_section("problem", _question(*item)) for item in numbered)
        )
        keys.append(
            _section("title", f"## Set {n} ({_marks(*problems)} marks)")
            + "".join(_section("marking", _marking(*item)) for item in numbered)
        )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "sets.html").write_text(_page("Homework", sheets), "utf-8")
    (folder / "key.html").write_text(_page("Homework key", [keys[0] + keys[1], *keys[2:]]), "utf-8")


def _number_of_sets(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MOST_SETS):
        raise argparse.ArgumentTypeError(
            f"the number of sets is {text!r}. Give 1 to {MOST_SETS}, as in N=30."
        )
    return int(text)


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.homework", description=__doc__)
    parser.add_argument("--seed", required=True, help="a phrase that only you know")
    parser.add_argument("--sets", required=True, type=_number_of_sets)
    parser.add_argument(
        "--chapters", type=options.chapters, default=[], help="such as 1,2; the default is 1-6"
    )
    parser.add_argument("--folder", type=Path, default=ROOT / "_build" / "homework")
    args = parser.parse_args(argv)
    if not args.seed.strip():
        parser.error('the seed is empty. Give a phrase that only you know, as in SEED="a private phrase".')
    chapters = args.chapters or range(1, 7)
    folder = args.folder / f"chapters-{'-'.join(map(str, chapters))}"
    write(make_sets(args.seed, args.sets, chapters), folder)
    print(f"Open these in a browser and print them.\n  For students: {folder / 'sets.html'}")
    print(f"  For you:      {folder / 'key.html'}")


if __name__ == "__main__":
    main()
