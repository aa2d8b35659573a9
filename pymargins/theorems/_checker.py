"""What a check returns, and the tests that its steps are made of. An undecided step counts as failed."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import sympy as sp

PHI = sp.Function("phi")


@dataclass(frozen=True)
class Step:
    """One claim of a check."""

    #: The claim, in Markdown.
    claim: str
    #: Whether SymPy established it.
    holds: bool


@dataclass(frozen=True, repr=False)
class TheoremResult:
    """The outcome of checking a theorem. A notebook shows its steps."""

    #: The theorem's title.
    name: str
    #: What it says, in Markdown.
    statement: str
    #: What the check covered.
    scope: str
    #: The claims that were checked.
    steps: tuple[Step, ...]

    @property
    def holds(self) -> bool:
        """Whether every step was established."""
        return bool(self.steps) and all(step.holds for step in self.steps)

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return f"<{self.name}: {'holds' if self.holds else 'FAILS'} for {self.scope}>"

    def __str__(self) -> str:
        return "\n".join([repr(self), *(f"  {_mark(step)} {step.claim}" for step in self.steps)])

    def _repr_markdown_(self) -> str:
        steps = "\n".join(f"- {_mark(step)} {step.claim}" for step in self.steps)
        return f"**{self.name}: {'holds' if self.holds else 'FAILS'}.** Scope: {self.scope}.\n\n{steps}"


def _mark(step: Step) -> str:
    return "✓" if step.holds else "✗"


def conclude(name: str, statement: str, scope: str, steps: Iterable[Step]) -> TheoremResult:
    """Run the steps. A function that rejects valid symbols has failed the theorem too."""
    done: list[Step] = []
    try:
        done.extend(steps)
    except (ValueError, TypeError, LookupError) as error:
        done.append(Step(f"The next step raised `{error!r}`.", False))
    return TheoremResult(name, statement, scope, tuple(done))


def _settled(expr: Any) -> Any:
    """`expr` with each maximum and absolute value resolved, where the signs of its symbols allow."""
    expr = sp.sympify(expr)
    for kinked in (sp.Max, sp.Abs):
        expr = expr.replace(kinked, lambda *args, kinked=kinked: kinked(*map(sp.factor, args)))
    return expr


def equal(left: Any, right: Any) -> bool:
    difference = sp.expand(_settled(left - right))
    return bool(difference == 0 or sp.cancel(difference) == 0)


def positive(expr: Any) -> bool:
    return bool(sp.factor(_settled(expr)).is_extended_positive)


def nonnegative(expr: Any) -> bool:
    return bool(sp.factor(_settled(expr)).is_extended_nonnegative)


def simplex(k: int, letter: str) -> list[Any]:
    """Symbolic probabilities that sum to 1."""
    free = sp.symbols(f"{letter}1:{k}", nonnegative=True)
    return [*free, 1 - sum(free)]
