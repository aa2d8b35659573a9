"""Practice problems, made from a seed.

A seed gives the same problem for ever. So a kind never changes what it draws, or in what order: add a new kind.
"""

from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from pymargins.course._feedback import Feedback
from pymargins.course._problems import applied, optimal, part1, part2
from pymargins.course._problems._setting import Draws, Setting

#: The function that sets each kind, by chapter.
BY_CHAPTER = part1.KINDS | part2.KINDS | optimal.KINDS | applied.KINDS
_SETTERS = {setter.__name__: setter for setters in BY_CHAPTER.values() for setter in setters}

PROBLEM_KINDS: tuple[str, ...] = tuple(_SETTERS)


class _Markdown(str):
    """Text that a notebook typesets."""

    def _repr_markdown_(self) -> str:
        return str(self)


@dataclass(frozen=True, repr=False)
class Problem:
    """A practice problem. A notebook shows its statement alone."""

    #: One of `PROBLEM_KINDS`.
    kind: str
    #: The seed that made it.
    seed: int
    _setting: Setting = field(compare=False)

    @property
    def statement(self) -> str:
        """The question, in Markdown."""
        return _Markdown(self._setting.statement)

    @property
    def answer(self) -> Any:
        """The exact answer, or a tuple with one for each part."""
        answers = tuple(question.answer for _, question in self._setting.grader.questions())
        return answers[0] if len(answers) == 1 else answers

    @property
    def solution(self) -> str:
        """The worked solution, step by step, in Markdown."""
        steps = enumerate(self._setting.steps.items(), start=1)
        return _Markdown("\n\n".join(f"**{n}. {title}.** {text}" for n, (title, text) in steps))

    def check(self, answer: Any = ..., *more: Any) -> Feedback:
        """Judge an answer as `check` does."""
        return self._setting.grader.check((answer, *more) if more else answer)

    def __repr__(self) -> str:
        return self._setting.statement

    _repr_markdown_ = __repr__


def problem(kind: str, seed: int) -> Problem:
    """A fresh problem with numbers fit for pencil work.

    Parameters
    ----------
    kind
        One of `PROBLEM_KINDS`.
    seed
        Any whole number. It gives the same problem on every machine and in every later release.

    Examples
    --------
    >>> fresh = problem("all_pairs_loss", 1)
    >>> fresh.check(fresh.answer)
    Correct.
    """
    if not isinstance(kind, str) or kind not in _SETTERS:
        raise ValueError(f"kind is {kind!r}, but it must be one of {', '.join(PROBLEM_KINDS)}.")
    if isinstance(seed, bool) or not isinstance(seed, Integral):
        raise TypeError(f"seed is {seed!r}, but it must be a whole number, such as 1.")
    return Problem(kind, int(seed), _SETTERS[kind](Draws(f"{kind}/{int(seed)}")))
