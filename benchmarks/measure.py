"""CPU time and memory."""

import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any, TypeAlias

Call: TypeAlias = Callable[[], Any]

_ROUNDS = 9
#: A call is not repeated once it has used this many seconds.
_BUDGET = 3.0


def timed(call: Call) -> tuple[Any, float]:
    start = time.process_time()
    result = call()
    return result, time.process_time() - start


def best_times(calls: Sequence[Call], check: Callable[..., None] | None = None) -> list[float]:
    """The least time of each call, taking turns. `check` sees their first results before any is repeated."""
    results, first = zip(*map(timed, calls), strict=True)
    if check is not None:
        check(*results)
    del results
    times = [[seconds] for seconds in first]
    for _ in range(_ROUNDS - 1):
        for call, so_far in zip(calls, times, strict=True):
            if sum(so_far) < _BUDGET:
                so_far.append(timed(call)[1])
    return [min(so_far) for so_far in times]


def extra_memory(call: Call) -> int:
    """The most bytes that a call holds at once, beyond the arrays that it returns."""
    tracemalloc.start()
    try:
        result = call()
        return tracemalloc.get_traced_memory()[1] - _bytes(result)
    finally:
        tracemalloc.stop()


def _bytes(result: Any) -> int:
    if is_dataclass(result):
        result = tuple(vars(result).values())
    return sum(map(_bytes, result)) if isinstance(result, tuple) else getattr(result, "nbytes", 0)


def import_times(*modules: str) -> list[float]:
    """The least time to import each module in a new interpreter, from bytecode as after an installation."""
    script = "import time; start = time.process_time(); import {}; print(time.process_time() - start)"
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONPYCACHEPREFIX": cache, "PYTHONDONTWRITEBYTECODE": ""}

        def once(module: str) -> float:
            command = [sys.executable, "-c", script.format(module)]
            return float(subprocess.check_output(command, env=env, cwd=Path(__file__).parents[1]))

        rounds = [[once(module) for module in modules] for _ in range(1 + _ROUNDS)]
    return [min(times) for times in zip(*rounds[1:], strict=True)]
