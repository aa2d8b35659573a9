"""Run the notebooks side by side while Sphinx reads them one by one. sphinx-proof cannot be read in parallel."""

import os
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient


def _run(path: Path, timeout: int) -> Any:
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook, timeout=timeout, record_timing=False, resources={"metadata": {"path": path.parent}}
    )
    client.execute(env={"OMP_NUM_THREADS": "1", **os.environ})  # The notebooks share the cores.
    notebook.metadata["mystnb"] = {"execution_mode": "off"}  # It need not run again in this build.
    return notebook


class Runs:
    """Fresh runs of notebooks. A cell that fails raises when its notebook is asked for."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
        self._started: dict[Path, Future[Any]] = {}

    def start(self, paths: Iterable[Path], timeout: int) -> None:
        self._started |= {path: self._pool.submit(_run, path, timeout) for path in paths}

    def result(self, path: Path) -> Any:
        try:
            return self._started.pop(path).result()
        except BaseException:
            self._pool.shutdown(cancel_futures=True)
            raise
