"""The book's own Sphinx extension."""

from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

from tools import copies, edition, pages


def _convert_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = nbformat.reads(source[0], as_version=4)
        pages.convert_notebook(notebook)
        chapter = Path(docname).name.partition("-")[0]
        pages.fold_solutions(notebook, keep=chapter.isdigit() and edition.keeps_solutions(int(chapter)))
        source[0] = nbformat.writes(notebook)
    else:
        source[0] = pages.convert_links(source[0])


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Jupyter Book always adds Thebe, which the book does not use, and declares its constants twice."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [a for a in assets if "thebe" not in f"{a.filename}{a.attributes.get('body')}".lower()]


def _offer_student_copies(app: Sphinx, error: Exception | None) -> None:
    """Sphinx offers each source for download as it stands, solutions and all."""
    for download in Path(app.outdir, "_sources").rglob("*.ipynb"):
        source = Path(app.srcdir, download.relative_to(Path(app.outdir, "_sources")))
        if source.exists():
            download.write_text(copies.student_copy(source), "utf-8")


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _convert_source)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("build-finished", _offer_student_copies)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
