import pytest
import sympy as sp

from pymargins import binary, multiclass, pairwise, theorems
from pymargins.theorems._checker import PHI, equal, nonnegative, positive


def test_every_theorem_holds_and_is_listed():
    results = theorems.verify_all()
    assert [result.name for result in results if not result.holds] == []
    checks = [name for name in theorems.__all__ if name.islower() and name != "verify_all"]
    assert len({result.name for result in results}) == len(checks)
    assert all(result.statement and result.scope in result._repr_markdown_() for result in results)


def test_false_and_undecided_statements_are_rejected():
    eta, s = sp.symbols("eta s", real=True)
    gap = binary.conditional_risk(eta, s, PHI) - binary.conditional_risk(eta, -s, PHI)
    assert equal(gap, (2 * eta - 1) * (PHI(s) - PHI(-s)))
    assert not equal(gap, (2 * eta - 1) * (PHI(-s) - PHI(s)))
    assert not equal(gap, PHI(s) - PHI(-s))
    assert not nonnegative(gap)
    assert not positive(s**2)


def mirrored(real):
    return lambda first, s, *rest: real(first, -sp.Array(s) if isinstance(s, list) else -s, *rest)


def doubled(real):
    return lambda *args: 2 * real(*args)


def unweighted(real):
    return lambda first, s, phi, weights=None: real(first, s, phi)


def broken(real):
    def refuse(*args):
        raise ValueError("no")

    return refuse


@pytest.mark.parametrize(
    ("check", "module", "name", "fault"),
    [
        (theorems.excess_risk, binary, "regret", doubled),
        (theorems.excess_risk, binary, "zero_one_risk", lambda real: lambda eta, s: real(1 - eta, -s)),
        (theorems.excess_risk, binary, "decide", lambda real: lambda s: -real(-s)),
        (theorems.reflection_identity, binary, "conditional_risk", mirrored),
        (theorems.reflection_identity, binary, "reflection_gap", lambda _: lambda eta, s, f: f(s) - f(-s)),
        (theorems.wrong_sign, binary, "conditional_risk", mirrored),
        (theorems.population_risk, binary, "conditional_risk", mirrored),
        (theorems.population_risk, binary, "population_risk", doubled),
        (theorems.population_risk, binary, "population_regret", doubled),
        (theorems.decoder, multiclass, "margins", mirrored),
        (theorems.decoder, multiclass, "winners", lambda real: lambda s: real(s)[:1]),
        (theorems.decoder, multiclass, "decode", lambda _: lambda s: multiclass.winners(s)[-1]),
        (theorems.shift_invariance, multiclass, "loss", lambda _: lambda y, s, phi, w: phi(s[y])),
        (theorems.additivity, multiclass, "differences", lambda real: lambda s: real(s).T),
        (theorems.two_classes, multiclass, "loss", mirrored),
        (theorems.pair_decomposition, multiclass, "conditional_risk", mirrored),
        (theorems.pair_decomposition, multiclass, "pair_contributions", unweighted),
        (theorems.hinge_pair, multiclass, "hinge_pair_minimizers", lambda _: lambda a, b: (1, 1)),
        (theorems.hinge_pair, multiclass, "pair_risk", lambda _: lambda a, b, d, phi: a * phi(d)),
        (theorems.advantages_sum_to_zero, pairwise, "advantages", broken),
    ],
    ids=lambda value: getattr(value, "__name__", value),
)
def test_a_wrong_function_fails_its_theorem(monkeypatch, check, module, name, fault):
    monkeypatch.setattr(module, name, fault(getattr(module, name)))
    result = check()
    assert not result.holds
    assert "FAILS" in repr(result)
    assert ("raised" in str(result)) == (fault is broken)
