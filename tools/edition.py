"""Build the class edition: the site without the worksheets' solutions, but for those that you release."""

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import options
from tools.copies import ROOT

#: Tells the Sphinx extension which chapters keep their solutions. Where it is not set, all do.
_RELEASED = "COURSE_RELEASED"
#: Tells it that this is a further form of the book, which may use the notebooks' last runs.
_DERIVED = "COURSE_DERIVED"


def is_derived() -> bool:
    return _DERIVED in os.environ


def keeps_solutions(chapter: int) -> bool:
    return _RELEASED not in os.environ or chapter in options.chapters(os.environ[_RELEASED])


def jupyter_book(output: Path, *options: str, **environment: str) -> subprocess.CompletedProcess[bytes]:
    """Build the book strictly, under `output`, executing only the notebooks whose last run is out of date."""
    command = ["build", str(ROOT), "--path-output", str(output), "--all", "-W", "--nitpick", "--keep-going"]
    program = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    return subprocess.run([*program, *command, *options], env=os.environ | environment | {_DERIVED: "1"})


def build(released: Sequence[int], target: Path) -> None:
    # No page is reused, and a failed build leaves no older edition behind: either might hold a solution.
    if target.exists():
        shutil.rmtree(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        jupyter_book(Path(scratch), **{_RELEASED: ",".join(map(str, released))}).check_returncode()
        Path(scratch, "_build", "html").rename(target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.edition", description=__doc__)
    parser.add_argument("--release", type=options.chapters, default=[], help="chapters, such as 1,2")
    released, target = parser.parse_args().release, ROOT / "_build" / "class"
    try:
        build(released, target)
    except subprocess.CalledProcessError:
        parser.exit(1, "The class edition was not built. The cause is above.\n")
    solutions = f"the solutions of worksheets {', '.join(map(str, released))}" if released else "no solutions"
    print(f"The class edition, with {solutions}, is built. Open {target / 'index.html'} in a browser.")


if __name__ == "__main__":
    main()
