import nbformat
import pytest

from tests.book import WORKSHEETS
from tools.site import media
from tools.site.pages import tags


def test_on_paper_the_solutions_come_last():
    notebook = nbformat.read(WORKSHEETS[0], as_version=4)
    media.for_paper(notebook)
    exercises, _, solutions = "\n".join(cell.source for cell in notebook.cells).partition("## Solutions")
    assert (
        exercises.count("## Exercise") == exercises.count("*Hint.*") == solutions.count("**Solution 1.") >= 8
    )
    assert "check(" not in exercises + solutions
    assert "def my_regret" in solutions


@pytest.mark.parametrize(("blanks", "tag"), [(True, "remove-output"), (False, "remove-cell")])
def test_an_answer_cell_is_known_by_its_tag_alone(blanks, tag):
    cell = nbformat.v4.new_code_cell("course.check('Q1.1', ...)", metadata={"tags": ["answer"]})
    notebook = nbformat.v4.new_notebook(cells=[cell])
    media.for_screen(notebook, solutions=True, blanks=blanks, links={})
    assert tags(notebook.cells[0]) == ["answer", tag]
