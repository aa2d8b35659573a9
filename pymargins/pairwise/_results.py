"""Read lists of winners and losers, and count the wins within each pair."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass
from itertools import count
from reprlib import repr as brief
from typing import Any

import numpy as np

from pymargins._core import arguments
from pymargins._core.arguments import Argument, is_pandas
from pymargins._core.numbers import Array


@dataclass(frozen=True)
class Tally:
    """The items in order of first appearance, and the record of a against b for each pair a < b that met."""

    names: list[Hashable]
    a: Array
    b: Array
    won: Array
    lost: Array


def tally(winners: Any, losers: Any) -> Tally:
    first, second = _column("winners", winners), _column("losers", losers)
    if len(first) != len(second) or not len(first):
        raise ValueError(
            f"winners has {len(first)} entries and losers has {len(second)}. "
            "Give one winner and one loser for each game, and at least one game."
        )
    if is_pandas(winners) and is_pandas(losers):
        indexed = (Argument("", np.empty(0), arguments.finite, names=(x.index,)) for x in (winners, losers))
        arguments.match_names("winners and losers", *indexed)
    names, codes = _numbered(first, second)
    for code in (i for i, name in enumerate(names) if _is_missing(name)):
        game, side = divmod(int((codes == code).argmax()), 2)
        raise ValueError(
            f"{('winners', 'losers')[side]} has a missing value, {names[code]!r}, at position {game}. "
            "Fill it in or drop that game."
        )
    winner, loser = codes[::2], codes[1::2]
    for game in np.flatnonzero(winner == loser)[:1]:
        raise ValueError(
            f"winners and losers both hold {names[winner[game]]!r} at position {game}, but an item cannot play "
            "itself. Drop that game."
        )
    # One sort brings each pair's games together. The lowest bit carries the outcome.
    keys = np.sort(
        (np.minimum(winner, loser) * len(names) + np.maximum(winner, loser)) * 2 + (winner < loser)
    )
    starts = np.flatnonzero(np.diff(keys >> 1, prepend=-1))
    won = np.add.reduceat(keys & 1, starts)
    a, b = np.divmod(keys[starts] >> 1, len(names))
    return Tally(names, a, b, won, np.diff(starts, append=len(keys)) - won)


def _numbered(first: Array, second: Array) -> tuple[list[Hashable], Array]:
    """The names in order of first appearance, and the position of each game's winner and then its loser."""
    if first.dtype != second.dtype:
        first, second = first.astype(object), second.astype(object)
    sides = np.column_stack([first, second]).ravel()
    if sides.dtype.kind in "iu" and sides.min() >= 0 and sides.max() < len(sides):
        seen = np.full(int(sides.max()) + 1, len(sides))  # An array can be the dict.
        np.minimum.at(seen, sides, np.arange(len(sides)))
        order = np.argsort(seen)
        return order[seen[order] < len(sides)].tolist(), np.argsort(order)[sides]
    positions: dict[Hashable, int] = defaultdict(count().__next__)  # Numbers each name when it is first seen.
    try:
        codes = np.fromiter(map(positions.__getitem__, sides.tolist()), np.int64, len(sides))
    except TypeError as error:
        raise TypeError(f"winners and losers take names, such as strings or integers ({error}).") from None
    return list(positions), codes


def _column(name: str, value: Any) -> Array:
    if (
        isinstance(value, (str, bytes, Mapping, Set))
        or not np.iterable(value)
        or getattr(value, "ndim", 1) != 1
    ):
        raise TypeError(
            f"{name} is {brief(value)}, but it takes a list or a column with one name for each game."
        )
    kind = getattr(value, "dtype", None)
    if isinstance(kind, np.dtype) and kind.kind in "iu" and not np.ma.isMaskedArray(value):
        return np.asarray(value)
    return np.fromiter(value.tolist() if hasattr(value, "tolist") else value, object)


def _is_missing(name: Any) -> bool:
    try:
        return name is None or bool(name != name)
    except TypeError:  # pandas.NA has no truth value.
        return True
