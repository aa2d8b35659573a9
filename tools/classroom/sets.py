"""Homework sets that differ from student to student. A phrase gives the same sets in every release."""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import count

from pymargins import _registry
from pymargins.course import Problem, problem
from pymargins.course._setting import Setting

#: Every kind has at least this many different problems.
MOST_SETS = 300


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
    kinds = _registry.by_chapter("problems", Setting)
    streams = [
        _distinct(secret, setter.__name__) for chapter in chapters for setter in kinds.get(chapter, ())
    ]
    return [[next(stream) for stream in streams] for _ in range(n)]
