"""The exercises, by id: Q1.2 is a question in chapter 1, and E1.2 is on its worksheet. An id is never reused."""

import re
from difflib import get_close_matches
from reprlib import repr as brief
from typing import TYPE_CHECKING, Any

from pymargins.course._exercises import applied, optimal, part1, part2
from pymargins.course._feedback import Feedback

if TYPE_CHECKING:
    from matplotlib.figure import Figure

EXERCISES = part1.EXERCISES | part2.EXERCISES | optimal.EXERCISES | applied.EXERCISES
FIGURES = part1.FIGURES | part2.FIGURES | optimal.FIGURES | applied.FIGURES


def _standard(exercise_id: object) -> str:
    return re.sub(r"(?<=^E)XERCISE|(?<=^Q)UESTION", "", "".join(str(exercise_id).upper().split()))


def check(exercise_id: str, answer: Any = ..., *more: Any) -> Feedback:
    """Judge an answer to an exercise, and name the mistake if it is a known one. It never raises.

    Parameters
    ----------
    exercise_id
        ``"E1.2"`` for exercise 1.2 of a worksheet, or ``"Q1.2"`` for question 1.2 of a chapter.
    answer
        A number (``0.4``, ``Fraction(2, 5)``, ``"2/5"``, ``"0,4"``), rounded to three decimal places if it has
        more; labels (``"c"``, ``"A, C"``, ``"none"``); an interval (``(-1, 1)``, ``"[1, inf)"``); a SymPy
        expression; or a function. Several parts go in a tuple, or one after another. Text is never evaluated as code.

    Notes
    -----
    Expressions and functions are compared at chosen inputs, edges included. That is a test, not a proof.
    A counterexample passes if it works. A proof gets a checklist, and `correct` is None.

    Examples
    --------
    >>> check("Q5.2", "[-1, 1]")
    Correct.
    >>> print(check("Q5.2", 0).message)
    Not yet. It matches a known mistake.
      • A flat stretch missed. Work out the slope of each of the three straight pieces.
    """
    name = _standard(exercise_id)
    if name in EXERCISES:
        return EXERCISES[name].check((answer, *more) if more else answer)
    similar = [known for known in EXERCISES if known[1:] == name] or get_close_matches(name, EXERCISES)
    guess = f" Did you mean {' or '.join(similar)}?" if similar else ""
    return Feedback(
        False,
        f"There is no exercise {brief(exercise_id)}.{guess} The id comes first, in quotes: "
        '"E1.2" on a worksheet, or "Q1.2" in a chapter.',
    )


def figure(exercise_id: str) -> "Figure":
    """The figure that an exercise asks you to read. Its code would give the answer away."""
    from pymargins.plot import _exercises

    if _standard(exercise_id) not in FIGURES:
        raise ValueError(f"exercise_id is {exercise_id!r}, but only {', '.join(FIGURES)} have figures.")
    return FIGURES[_standard(exercise_id)](_exercises)
