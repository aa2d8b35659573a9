"""The book's own Sphinx extension."""

from typing import Any

import nbformat
from sphinx.application import Sphinx

from tools import pages


def _convert_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if str(app.env.doc2path(docname)).endswith(".ipynb"):
        notebook = nbformat.reads(source[0], as_version=4)
        pages.convert_notebook(notebook)
        source[0] = nbformat.writes(notebook)
    else:
        source[0] = pages.convert_links(source[0])


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Jupyter Book always adds Thebe, which the book does not use, and declares its constants twice."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [a for a in assets if "thebe" not in f"{a.filename}{a.attributes.get('body')}".lower()]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("source-read", _convert_source)
    app.connect("html-page-context", _drop_thebe, priority=900)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
