"""Arrange a notebook's cells for the website, or for the printed book."""

import ast
import re
from collections.abc import Mapping
from html import escape
from itertools import groupby
from typing import Any

from nbformat.v4 import new_markdown_cell

from tools.site.pages import tags

_DROPDOWN = re.compile(r":::\{dropdown\} (\w+)\n(.*?)\n:::(?!:)", re.DOTALL)


def _html(html: str) -> str:
    return f"```{{raw}} html\n{html}\n```"


def _wrapped(cells: list[Any], opening: str, closing: str) -> list[Any]:
    """Cells between two pieces of HTML. A directive could not hold them, since it cannot hold a code cell."""
    return [new_markdown_cell(_html(opening)), *cells, new_markdown_cell(_html(closing))]


def for_screen(notebook: Any, *, solutions: bool, blanks: bool, links: Mapping[str, str]) -> None:
    """Fold each solution away, or drop it, and put the `links` under the title as buttons.

    The cells that wait for an answer are shown if `blanks`, as on a worksheet, where they leave room to write.
    """
    cells: list[Any] = []
    for is_solution, run in groupby(notebook.cells, lambda cell: "solution" in tags(cell)):
        if not is_solution:
            cells += run
        elif solutions:
            cells += _wrapped(
                list(run), '<details class="solution"><summary>Solution</summary>', "</details>"
            )
    for cell in cells:
        if "answer" in tags(cell):
            cell.metadata.tags.append("remove-output" if blanks else "remove-cell")  # It has no answer yet.
        if "screen" in tags(cell) and cell.cell_type == "markdown":
            cell.source = re.sub(r"\A(#+ .*\n\n)?", r"\g<0>{.screen}\n", cell.source)
    if links:
        buttons = " ".join(f'<a href="{escape(url)}">{text}</a>' for text, url in links.items())
        row = _html(f'<p class="launch">{buttons}</p>')
        cells[0].source = re.sub(
            r"(?m)^# .*\n", lambda title: f"{title[0]}\n{row}\n", cells[0].source, count=1
        )
    notebook.cells = cells


def _without_check(code: str) -> str:
    match ast.parse(code).body:
        case [*_, ast.Expr(ast.Call(ast.Name("check"))) as last]:
            return "\n".join(code.splitlines()[: last.lineno - 1]).rstrip()
    return code


def for_paper(notebook: Any) -> None:
    """Leave out what needs a keyboard, and gather the solutions after the last exercise."""
    cells, solutions, exercise = [], [], ""
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _DROPDOWN.sub(r"*\1.* \2", cell.source).replace("**Try it.**", "**Try it online.**")
            cell.source = cell.source.replace(
                ":::{prf:proof}", ":::{admonition} Proof"
            )  # Its box has no title.
        if heading := re.match(r"## Exercise (\d+\.\d+)", cell.source):
            exercise = heading[1]
        if "solution" in tags(cell):
            cell.source = cell.source.replace("**Solution.**", f"**Solution {exercise}.**")
            if cell.cell_type == "code":
                if "program" not in tags(cell):
                    continue  # It only repeats the answer.
                cell.source = _without_check(cell.source)
            solutions.append(cell)
        elif not {"answer", "screen"} & set(tags(cell)):
            cells.append(cell)
    if solutions:
        for cell in cells:  # A worksheet's own code only imports and draws.
            cell.metadata.tags = [*tags(cell), "remove-input"] if cell.cell_type == "code" else tags(cell)
        cells += [new_markdown_cell("## Solutions"), *solutions]
    notebook.cells = cells
