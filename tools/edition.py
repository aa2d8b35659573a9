"""Build the class edition: the site without the worksheets' solutions, but for those that you release."""

import argparse
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from tools import options
from tools.site.builds import jupyter_book
from tools.site.copies import ROOT


def build(released: Sequence[int], target: Path) -> None:
    # No page is reused, and a failed build leaves no older edition behind: either might hold a solution.
    if target.exists():
        shutil.rmtree(target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as scratch:
        jupyter_book(Path(scratch), released=released).check_returncode()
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
