"""Worksheets, the chapters' questions, and lesson plans."""

import re
from fractions import Fraction as F
from itertools import pairwise

import matplotlib.pyplot as plt
import nbformat
import pytest

from pymargins import course
from pymargins.course._calculations import applied, binary, multiclass, optimal
from pymargins.course._calculations import pairwise as tallies
from pymargins.course._exercises import EXERCISES
from pymargins.course._exercises._shared import by_label, by_pair, exact
from pymargins.course._graders import Proof
from pymargins.losses import hinge, squared
from tests.book import CHAPTERS, WORKSHEETS, cells, each, text
from tools.copies import BOOK, student_copy
from tools.pages import tags

PLANS = sorted((BOOK / "teaching").glob("[0-9]*.md"))


def ids(letter, path):
    return [name for name in EXERCISES if name.startswith(f"{letter}{int(path.name[:2])}.")]


@pytest.fixture
def run(monkeypatch):
    """Run cells from top to bottom, and return what `check` said in each."""
    check, said = course.check, []
    monkeypatch.setattr(course, "check", lambda name, answer: said.append((name, check(name, answer))))
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run(all_cells):
        namespace = {}
        for cell in all_cells:
            if cell.cell_type == "code":
                exec(cell.source, namespace)
        return said

    return run


@each(WORKSHEETS)
def test_every_solution_passes_its_check(path, run):
    said = run([cell for cell in cells(path) if "answer" not in tags(cell)])
    assert [name for name, _ in said] == ids("E", path)
    for name, feedback in said:
        assert feedback.correct is (None if isinstance(EXERCISES[name], Proof) else True), feedback


@each(WORKSHEETS + CHAPTERS)
def test_a_student_copy_runs_before_anything_is_answered(path, run):
    said = run(nbformat.reads(student_copy(path), as_version=4).cells)
    assert [name for name, _ in said] == ids("E" if path in WORKSHEETS else "Q", path)
    assert all(feedback.message.startswith("No answer yet") for _, feedback in said)


@each(WORKSHEETS)
def test_every_exercise_has_its_parts(path):
    exercises = re.split(r"^## Exercise ", text(path), flags=re.M)[1:]
    assert [f"E{exercise.partition('. ')[0]}" for exercise in exercises] == ids("E", path)
    assert all("{dropdown} Hint" in exercise and "**Solution.**" in exercise for exercise in exercises)
    levels, sorts = zip(*re.findall(r"^\*(\S+) · (.+) · \d+ minutes\*$", text(path), re.M), strict=True)
    assert len(levels) == len(exercises) >= 6
    assert list(levels) == sorted(levels, key=["Warm-up", "Core", "Challenge"].index)
    assert (levels[0], levels[-1]) == ("Warm-up", "Challenge")
    assert {"pencil", "proof", "counterexample", "figure", "code"} <= set(sorts)
    assert all("solution" in tags(cell) for cell in cells(path) if "**Solution.**" in cell.source)


def test_every_chapter_has_a_worksheet_and_a_plan():
    assert (
        [path.stem for path in CHAPTERS]
        == [path.stem for path in WORKSHEETS]
        == [path.stem for path in PLANS]
    )


@each(PLANS)
def test_a_plan_fills_each_class_and_sets_every_exercise(path):
    spans = [(int(a), int(b)) for a, b in re.findall(r"^\| (\d+)–(\d+) \|", text(path), re.M)]
    assert (spans[0][0], spans[-1][1]) == (0, 75)
    assert all(end % 75 == start for (_, end), (start, _) in pairwise(spans))
    named = set()
    for listing in re.findall(r"[Ee]xercises? ((?:\d+\.\d+(?:, | and | to )?)+)", text(path)):
        for chapter, first, last in re.findall(r"(\d+)\.(\d+)(?: to \d+\.(\d+))?", listing):
            named |= {f"E{chapter}.{n}" for n in range(int(first), int(last or first) + 1)}
    assert named == set(ids("E", path))


POLLS = {
    "01-scores": binary.REGRET.of(*exact(0.2, 1.5), hinge),
    "02-reflection": binary.GAP.of(F(7, 10), -3, hinge),
    "03-population": binary.POPULATION_REGRET.of(exact(0.1, 0.8), exact(-2, -1), exact(0.9, 0.1), hinge),
    "04-all-pairs": multiclass.LOSS.of("A", by_label(1, 0.5, 1.2), {}, hinge),
    "05-pair-risk": multiclass.PAIR.of(*exact(0.6, 0.2, 0.5), hinge),
    "06-cycles": tallies.ADVANTAGES.entry("A").of(by_pair(AB=0.9, BC=0.6, CA=0.7)),
    "07-calibration": optimal.BOUND.of(*exact(0.25, 0.16, 1), squared),
    "08-consistency": optimal.LEAST_RISK.of(exact(0.6, 0.25, 0.15)),
    "09-ranking": applied.LOTTERY.entry(0).of(exact(0.75, 0.6, 0.65)),
    "10-training": applied.SLOPES.entry(0).of(0, exact(1, 0.5, 1.5, -1)),
}


@each(PLANS)
def test_a_poll_has_one_right_option_and_the_rest_are_known_mistakes(path):
    options = re.findall(r"^\| \$(\S+)\$ \| (.+) \|$", text(path).split("## Poll")[1].split("##")[0], re.M)
    verdicts = [POLLS[path.stem].check(value) for value, _ in options]
    assert len(verdicts) == 4
    assert [verdict.correct for verdict in verdicts] == [who == "**right**" for _, who in options]
    assert sum("It matches a known" in v.message or "more than one" in v.message for v in verdicts) == 3
