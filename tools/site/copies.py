"""Student copies of the notebooks, made from the sources that also hold the solutions."""

from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.site.pages import tags

ROOT = Path(__file__).parents[2]
BOOK = ROOT / "book"


def sources(book: Path = BOOK) -> Iterator[Path]:
    """Every page of the book."""
    for path in sorted(book.rglob("*")):
        if path.suffix in (".md", ".ipynb") and ".ipynb_checkpoints" not in path.parts:
            yield path


def for_students(notebook: NotebookNode) -> NotebookNode:
    """Drop the solutions, and the output under each answer that is still to be given."""
    notebook.cells = [cell for cell in notebook.cells if not {"solution", "colab"} & set(tags(cell))]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count = None
            cell.outputs = [] if "answer" in tags(cell) else cell.outputs
            for output in cell.outputs:
                if "execution_count" in output:
                    output.execution_count = None
    return notebook


def student_copy(source: Path) -> str:
    """The text of a page with no solution in it."""
    if source.suffix != ".ipynb":
        return source.read_text("utf-8")
    return f"{nbformat.writes(for_students(nbformat.read(source, as_version=4)))}\n"
