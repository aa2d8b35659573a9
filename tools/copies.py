"""Student copies of the notebooks, made from the sources that also hold the solutions."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from tools.pages import tags

ROOT = Path(__file__).parents[1]
BOOK = ROOT / "book"


def sources(book: Path = BOOK) -> Iterator[Path]:
    """Every page of the book."""
    for path in sorted(book.rglob("*")):
        if path.suffix in (".md", ".ipynb") and ".ipynb_checkpoints" not in path.parts:
            yield path


def student_copy(source: Path) -> str:
    """The text of a page with no solution in it, and no output under an answer that is still to be given."""
    if source.suffix != ".ipynb":
        return source.read_text("utf-8")
    notebook = nbformat.read(source, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not {"solution", "colab"} & set(tags(cell))]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.execution_count = None
            cell.outputs = [] if "answer" in tags(cell) else cell.outputs
            for output in cell.outputs:
                if "execution_count" in output:
                    output.execution_count = None
    return f"{nbformat.writes(notebook)}\n"
