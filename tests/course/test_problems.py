import re
from functools import cache
from hashlib import sha256
from pathlib import Path

import numpy as np
import pytest
import sympy as sp

from pymargins import pairwise
from pymargins.course import PROBLEM_KINDS, problem
from pymargins.course._calculations import applied
from pymargins.course._forms import tex
from tools.homework import MOST_SETS

# A released seed keeps its problem. If one of these changes, undo the change and add a new kind.
PINNED = {
    "margin_loss": "8b68fcd44333f4d5",
    "conditional_risk": "550223464e177552",
    "decision": "13be5792cd06eb42",
    "regret": "8affd4ebd8a7de19",
    "reflection_gap": "d5d4cb37b83fc28a",
    "population_risk": "de7c250849751447",
    "population_regret": "b740fef29d39c612",
    "all_pairs_loss": "c9451273aa1a8a1c",
    "decode": "487063095c89f5e2",
    "pair_contribution": "46935d19b6991f84",
    "multiclass_risk": "cdf0ab13dbf9fff4",
    "hinge_pair": "73b0567663ad0a14",
    "advantages": "cdc6458782081720",
    "votes": "9028bdf64e4ba609",
    "hinge_minimum": "12703beb4694a7d1",
    "rival_losses": "2330e09c2d985ed7",
    "hodge_split": "6b73e79dc86e4c68",
    "maximal_lottery": "bd304413953b6818",
    "hinge_gradient": "7db658920c0ea891",
    "optimal_risk": "aa3cd6f8854bd74a",
    "regret_bound": "c284158d7a191d05",
    "noisy_risk": "1be0bfd31b44b7db",
}

EDGES = {
    "margin_loss": [r"s = 0\$"],
    "conditional_risk": [r"s = 0\$", r"eta = 0\.5\$", r"eta = 1\$"],
    "decision": [r"s = 0\$", r"eta = 0\.5\$"],
    "regret": [r"s = 0\$ where \$\\eta = 0\.[0-4]", r"eta = 0\.5\$"],
    "reflection_gap": [r"s = 0\$", r"eta = 0\.5\$"],
    "population_risk": [r"\$0\$ \|\n", r"\$0\.5\$ \| \S+ \|\n"],
    "population_regret": [r"\$0\$ \|\n", r"\$0\.5\$ \| \S+ \|\n"],
    "all_pairs_loss": [r"= 0\$\.\n", "weights"],
    "decode": [r"belongs to \$.\$ and"],
    "pair_contribution": [r"s_. - s_. = 0\$", r"p_\{.\} = 0\$"],
    "multiclass_risk": [r"phi\(0\)", r"p_\{.\} = 0\$"],
    "hinge_pair": [r"\[-1, 1", r"\[1, \\infty", r"infty, -1", r"p_a = 0\$ and \$p_b = 0\$"],
    "advantages": [r"selects \$.\$ and", r"= 0\.5\$"],
    "votes": ["draws with", "Yes: ", "No label beats both"],
    "optimal_risk": [r"eta = 0\.5\$", r"eta = 1\$"],
    "regret_bound": [r"theta = 0\$", "times the"],
    "hinge_minimum": ["not consistent", r"p_\{.\} = 0\$", "G_4"],
    "rival_losses": [r"phi\(0\)"],
    "hodge_split": [r"= 0\.5\$", r"that is \$0\$"],
    "maximal_lottery": ["beats both", "is a cycle"],
    "hinge_gradient": [r"they are .*\$1\$", r"they are .*\$0\$"],
    "noisy_risk": [r"probability \$0\$", "Solving"],
}


@cache
def sample(kind):
    return [problem(kind, seed) for seed in range(200)]


def fingerprint(kind):
    """Of the numbers, labels and losses in the statements, and of the answers. The wording may improve."""
    facts = r"-?\d+\.?\d*|\b[A-D]{1,2}\b|hinge|squared|logistic"
    answers = [
        [part.form.show(part.answer) for _, part in p._setting.grader.questions()] for p in sample(kind)
    ]
    return sha256(
        repr([[re.findall(facts, p.statement) for p in sample(kind)], answers]).encode()
    ).hexdigest()[:16]


@pytest.mark.parametrize("kind", sorted({*PINNED, *PROBLEM_KINDS}))
def test_a_seed_keeps_its_problem(kind):
    assert fingerprint(kind) == PINNED[kind]


def test_two_problems_by_hand():
    regret, risk = problem("regret", 3), problem("multiclass_risk", np.int64(3))
    assert r"$s = 1.9$ where $\eta = 0.25$" in regret.statement
    assert regret.answer == sp.Rational(1, 2)
    assert "1.6 + 0.8 + 1.2 = 3.6" in risk.solution
    assert risk.check("3,6").correct
    assert "One direction of a pair dropped" in risk.check(0.4 * 3).message
    assert risk == problem("multiclass_risk", 3)


@pytest.mark.parametrize("kind", PROBLEM_KINDS)
def test_answers_pass_and_mistakes_are_named(kind):
    named = set()
    for fresh in sample(kind)[:50]:
        assert fresh.check(fresh.answer).correct
        for _, part in fresh._setting.grader.questions():
            for value, mistakes in part.wrong_answers().items():
                assert mistakes[0].name in part.check(value).message
                named.update(mistakes)
    assert len(named) >= 3


@pytest.mark.parametrize("kind", PROBLEM_KINDS)
def test_the_solution_reaches_the_answer(kind):
    for fresh in sample(kind):
        assert fresh.solution.count("$") % 2 == fresh.statement.count("$") % 2 == 0
        assert not re.search(r"\.\d{3}", fresh.statement)
        if isinstance(fresh.answer, sp.Expr):
            assert f" {tex(fresh.answer)}$" in fresh.solution.split("\n\n**")[-1]
            assert fresh.check(round(float(fresh.answer), 3)).correct


@pytest.mark.parametrize("kind", PROBLEM_KINDS)
def test_variety_and_edges(kind):
    seen, seed = set(), 0
    while len(seen) < MOST_SETS and seed < 3 * MOST_SETS:
        seen.add((sample(kind)[seed] if seed < 200 else problem(kind, seed)).statement)
        seed += 1
    assert len(seen) == MOST_SETS
    for edge in EDGES[kind]:
        assert any(re.search(edge, f"{fresh.statement}\n{fresh.solution}") for fresh in sample(kind)), edge


def test_the_reference_lists_every_kind():
    page = (Path(__file__).parents[2] / "book/reference/api/course.md").read_text("utf-8")
    assert tuple(re.findall(r"^\| \d+ \| `(\w+)`", page, re.M)) == PROBLEM_KINDS


def test_a_notebook_shows_the_statement_alone():
    fresh = problem("regret", 3)
    assert fresh._repr_markdown_() == repr(fresh) == fresh.statement
    assert fresh.solution._repr_markdown_() == fresh.solution


@pytest.mark.parametrize(
    ("kind", "seed", "message"),
    [
        ("regrets", 1, "one of margin_loss"),
        ([], 1, "kind is"),
        ("regret", 1.5, "1.5"),
        ("regret", True, "True"),
    ],
)
def test_bad_arguments(kind, seed, message):
    with pytest.raises((ValueError, TypeError), match=message):
        problem(kind, seed)


def test_the_lotteries_by_hand_are_the_solver_s():
    for fresh in sample("maximal_lottery")[:40]:
        (ring,) = fresh._setting.grader.args
        solved = pairwise.aggregate(applied.table([float(x) for x in ring]), "maximal_lottery").scores
        assert list(solved.values()) == pytest.approx([float(x) for x in fresh.answer], abs=1e-7)
