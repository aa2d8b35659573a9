"""The calculations of chapter 6. Preferences are dicts, by pair."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import sympy as sp

from pymargins import pairwise
from pymargins.course import _mistakes as slip
from pymargins.course._graders import Calculation

Table: TypeAlias = Mapping[tuple[str, str], Any]


def contests(q: Table) -> dict[str, dict[str, Any]]:
    """Each label's chance against each rival, in alphabetical order."""
    both = {**q, **{(b, a): 1 - chance for (a, b), chance in q.items()}}
    labels = sorted({a for a, _ in both})
    return {a: {b: both[a, b] for b in labels if b != a} for a in labels}


def _tally(points: Callable[[Any], Any]) -> Callable[[Table], dict[str, Any]]:
    return lambda q: {a: sum(map(points, rivals.values())) for a, rivals in contests(q).items()}


def _backwards(q: Table) -> Table:
    return {pair: 1 - chance for pair, chance in q.items()}


def _winners(method: str) -> Callable[[Table], Any]:
    return lambda q: sorted(map(str, pairwise.aggregate(q, method).winners or ()))


def _votes(q: Table) -> Any:
    return pairwise.aggregate(q, "votes").scores


ADVANTAGES = Calculation(
    pairwise.advantages,
    (slip.REVERSED_PREFERENCE, lambda q: pairwise.advantages(_backwards(q))),
    (slip.UNSIGNED_ADVANTAGE, _tally(lambda chance: chance)),
    (slip.HALF_THE_ADVANTAGE, _tally(lambda chance: chance - sp.S.Half)),
    (slip.DEFEATS_IGNORED, _tally(lambda chance: max(0, 2 * chance - 1))),
    (slip.VOTES_FOR_ADVANTAGES, _votes),
)

VOTES = Calculation(
    _votes,
    (slip.REVERSED_PREFERENCE, lambda q: _votes(_backwards(q))),
    (slip.DRAW_MISCOUNTED, _tally(lambda chance: int(bool(2 * chance > 1)))),
    (slip.DRAW_MISCOUNTED, _tally(lambda chance: int(bool(2 * chance >= 1)))),
    (slip.ADVANTAGES_FOR_VOTES, pairwise.advantages),
)


def _rule(method: str, other: str, confusion: slip.Mistake) -> Calculation:
    return Calculation(
        _winners(method),
        (slip.TIE_MISSED, lambda q: _winners(method)(q)[0]),
        (slip.TIE_MISSED, lambda q: _winners(method)(q)[-1]),
        (confusion, _winners(other)),
        (slip.REVERSED_PREFERENCE, lambda q: _winners(method)(_backwards(q))),
    )


ADVANTAGE_WINNERS = _rule("advantage", "votes", slip.VOTES_FOR_ADVANTAGES)
VOTE_WINNERS = _rule("votes", "advantage", slip.ADVANTAGES_FOR_VOTES)

CONDORCET_WINNER = Calculation(
    lambda q: pairwise.condorcet_winner(q) or (),
    (slip.LEADER_FOR_CONDORCET, _winners("votes")),
    (slip.REVERSED_PREFERENCE, lambda q: pairwise.condorcet_winner(_backwards(q)) or ()),
)

HAS_CYCLE = Calculation(
    lambda q: pairwise.find_cycle(q) is not None,
    (
        slip.Mistake(
            "A cycle inferred from the lack of a winner", "A cycle needs strict wins all the way round."
        ),
        lambda q: pairwise.condorcet_winner(q) is None,
    ),
)
