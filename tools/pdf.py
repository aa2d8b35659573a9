"""Build the book as one PDF."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

from tools.site.builds import jupyter_book
from tools.site.copies import ROOT

_INSTALL = """On Debian or Ubuntu:
  sudo apt install latexmk texlive-xetex texlive-latex-extra texlive-fonts-recommended \\
    fonts-freefont-otf fonts-dejavu-core tex-gyre lmodern
Elsewhere, install a full TeX Live or MacTeX."""

#: What LaTeX lets through and a reader would trip over.
_FAULT = re.compile(
    r"^.*(?:Missing character|(?:reference|Citation) .* undefined|multiply defined).*$", re.MULTILINE
)


def main() -> None:
    if missing := [program for program in ("latexmk", "xelatex") if not shutil.which(program)]:
        sys.exit(f"The PDF needs LaTeX, and this computer lacks {' and '.join(missing)}.\n{_INSTALL}")
    work, target = ROOT / "_build" / "pdf", ROOT / "_build" / "margin-losses.pdf"
    shutil.rmtree(work, ignore_errors=True)
    if jupyter_book(work, "--builder", "latex").returncode:
        sys.exit("The PDF was not built. The cause is above.")
    latex = Path(work, "_build", "latex")
    command = ["latexmk", "-xelatex", "-interaction=nonstopmode", "-halt-on-error", "book.tex"]
    failed = subprocess.run(command, cwd=latex, capture_output=True).returncode
    log = (latex / "book.log").read_text("utf-8", "replace")
    if failed:
        errors = "\n".join(re.findall(r"^!.*\n.*", log, re.MULTILINE))
        sys.exit(
            f"LaTeX failed; see {latex / 'book.log'}.\n{errors}\nIf a file or a font is missing:\n{_INSTALL}"
        )
    if faults := sorted(set(_FAULT.findall(log))):
        sys.exit("\n".join([f"The PDF has faults; see {latex / 'book.log'}.", *faults]))
    shutil.copyfile(latex / "book.pdf", target)
    print(f"The PDF is built: {target}")


if __name__ == "__main__":
    main()
