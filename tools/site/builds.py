"""Start a further build of the book, and tell the Sphinx extension inside it what is wanted."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tools.site.copies import ROOT

#: Which chapters keep their solutions. Where it is not set, all do.
_RELEASED = "COURSE_RELEASED"
#: Set if this is a further form of the book, which may use the notebooks' last runs.
_DERIVED = "COURSE_DERIVED"


def is_derived() -> bool:
    return _DERIVED in os.environ


def keeps_solutions(chapter: int) -> bool:
    return _RELEASED not in os.environ or str(chapter) in os.environ[_RELEASED].split(",")


def jupyter_book(
    output: Path, *options: str, released: Sequence[int] | None = None
) -> subprocess.CompletedProcess[bytes]:
    """Build the book strictly, under `output`, executing only the notebooks whose last run is out of date."""
    command = ["build", str(ROOT), "--path-output", str(output), "--all", "-W", "--nitpick", "--keep-going"]
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    wanted = {_DERIVED: "1"} | ({} if released is None else {_RELEASED: ",".join(map(str, released))})
    return subprocess.run([*program, *command, *options], env=os.environ | wanted)
