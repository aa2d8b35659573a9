import pytest

from pymargins import multiclass
from pymargins._chapters.ch08_consistency import theorems as checks
from pymargins.losses import squared_hinge
from pymargins.theorems import log_scores, order_preserved, three_label_hinge


@pytest.mark.parametrize("check", [three_label_hinge, order_preserved, log_scores])
def test_it_holds(check):
    assert check().holds, str(check())


@pytest.mark.parametrize(
    ("check", "module", "name", "fault"),
    [
        (three_label_hinge, checks, "hinge", lambda _: squared_hinge),
        (
            three_label_hinge,
            multiclass,
            "minimize_risk",
            lambda _: lambda p, phi: multiclass.rival_minimum("one_vs_all", p),
        ),
        (
            three_label_hinge,
            multiclass,
            "conditional_risk",
            lambda real: lambda p, s, phi: real(p, s, phi) - int(s == (0, 0, 0)),
        ),
        (
            order_preserved,
            multiclass,
            "conditional_risk",
            lambda real: lambda p, s, phi: real(p, [-x for x in s], phi),
        ),
        (log_scores, checks, "exponential", lambda _: checks.logistic),
        (log_scores, multiclass, "pair_risk", lambda real: lambda a, b, d, phi: real(b, a, d, phi)),
    ],
)
def test_a_false_variant_is_rejected(monkeypatch, check, module, name, fault):
    monkeypatch.setattr(module, name, fault(getattr(module, name)))
    result = check()
    assert not result.holds
    assert "raised" not in str(result)
    if check is order_preserved:
        assert not any(step.holds for step in result.steps)
