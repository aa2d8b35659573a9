"""The book's own Sphinx extension."""

import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx
from sphinx.config import Config

from tools import address
from tools.site import browser, builds, copies, execution, media, pages, reference


@cache
def _runs(app: Sphinx) -> execution.Runs:
    return execution.Runs(app.config.nb_execution_timeout, Path(app.srcdir))


def _notebooks(app: Sphinx, docnames: Iterable[str]) -> list[Path]:
    return [path for docname in docnames if (path := Path(app.env.doc2path(docname))).suffix == ".ipynb"]


def _start_notebooks(app: Sphinx, env: Any, docnames: list[str]) -> None:
    _runs(app).start(_notebooks(app, docnames), afresh=not builds.is_derived())


def _show_repository(app: Sphinx, config: Config) -> None:
    url = address.committed() or os.environ.get("COURSE_REPOSITORY", "")
    config.html_theme_options.update(repository_url=url, use_repository_button=bool(url))


def _launch_links(path: Path) -> dict[str, str]:
    if path.parent.name not in ("chapters", "worksheets"):
        return {}
    links = {"Run in your browser": f"../../lite/lab/index.html?path={path.parent.name}/{path.name}"}
    if path.parent.name == "worksheets":
        return links | {"Print": "javascript:print()"}
    return links | ({"Open in Colab": colab} if (colab := address.colab_url(path)) else {})


def _convert_source(app: Sphinx, docname: str, source: list[str]) -> None:
    path = Path(app.env.doc2path(docname))
    if path.suffix != ".ipynb":
        source[0] = pages.convert_links(reference.fill(source[0]))
        return
    notebook = _runs(app).result(path).notebook
    notebook.metadata["mystnb"] = {"execution_mode": "off"}
    pages.convert_notebook(notebook)
    if app.builder.format == "latex":
        media.for_paper(notebook)
    else:
        chapter = path.name.partition("-")[0]
        solutions = chapter.isdigit() and builds.keeps_solutions(int(chapter))
        media.for_screen(
            notebook, solutions=solutions, blanks=path.parent.name == "worksheets", links=_launch_links(path)
        )
    source[0] = nbformat.writes(notebook)


def _drop_thebe(app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: Any) -> None:
    """Jupyter Book always adds Thebe, which the book does not use, and declares its constants twice."""
    for assets in (context["script_files"], context["css_files"]):
        assets[:] = [a for a in assets if "thebe" not in f"{a.filename}{a.attributes.get('body')}".lower()]


def _add_student_copies(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    # Sphinx offers each source for download as it stands, solutions and all.
    for download in Path(app.outdir, "_sources").rglob("*.ipynb"):
        source = Path(app.srcdir, download.relative_to(Path(app.outdir, "_sources")))
        if source.exists():
            download.write_text(copies.student_copy(source), "utf-8")
    runs = {path: _runs(app).result(path) for path in _notebooks(app, app.env.found_docs)}
    browser.build(Path(app.outdir, "lite"), runs)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("env-before-read-docs", _start_notebooks)
    app.connect("config-inited", _show_repository)
    app.connect("source-read", _convert_source)
    app.connect("html-page-context", _drop_thebe, priority=900)
    app.connect("build-finished", _add_student_copies)
    return {"parallel_read_safe": False, "parallel_write_safe": True}
