import shutil
import sys
from types import SimpleNamespace

import nbformat
import pytest

from tests.book import CHAPTERS, WORKSHEETS, cells
from tools import address, pdf
from tools.site import extension, media
from tools.site.copies import ROOT, student_copy
from tools.site.pages import tags

URL = "https://github.com/OWNER/NAME"


@pytest.fixture
def clone(tmp_path):
    (tmp_path / "book" / "chapters").mkdir(parents=True)
    shutil.copy(ROOT / "_config.yml", tmp_path)
    shutil.copy(CHAPTERS[0], tmp_path / "book" / "chapters")
    return tmp_path


def test_a_recorded_address_gives_chapters_a_colab_link_and_an_install(clone, monkeypatch):
    chapter = clone / "book" / "chapters" / CHAPTERS[0].name
    assert "OWNER" not in (address.colab_url(chapter, clone) or "")
    address.record("https://github.com/OTHER/NAME", clone)
    address.record(f"{URL}.git", clone)
    assert address.committed(clone) == URL
    assert address.colab_url(chapter, clone).endswith(
        "/github/OWNER/NAME/blob/main/book/chapters/01-scores.ipynb"
    )
    nbformat.validate(nbformat.read(chapter, as_version=4))
    code = [cell for cell in cells(chapter) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    assert [cell for cell in code if "colab" in tags(cell)] == code[:1]
    assert "google.colab" not in student_copy(chapter)

    commands = []
    monkeypatch.setattr("subprocess.run", lambda command, check: commands.append(command))
    exec(code[0].source, {})
    assert commands == []
    monkeypatch.setitem(sys.modules, "google.colab", SimpleNamespace())
    exec(code[0].source, {})
    assert [command[-1] for command in commands] == [f"git+{URL}"]


@pytest.mark.parametrize("url", ["", "OWNER/NAME", f"{URL}/tree/main", f'{URL}"'])
def test_a_bad_address_changes_nothing(clone, url):
    with pytest.raises(ValueError, match="must look like"):
        address.record(url, clone)
    assert (clone / "_config.yml").read_bytes() == (ROOT / "_config.yml").read_bytes()


@pytest.mark.parametrize(
    ("recorded", "from_workflow"), [("", ""), ("", URL), (URL, "https://github.com/A/FORK")]
)
def test_the_repository_button_appears_when_the_address_is_known(monkeypatch, recorded, from_workflow):
    monkeypatch.setattr(address, "committed", lambda: recorded)
    monkeypatch.setenv("COURSE_REPOSITORY", from_workflow)
    config = SimpleNamespace(html_theme_options={})
    extension._show_repository(None, config)
    known = bool(from_workflow)
    assert config.html_theme_options == {"repository_url": URL * known, "use_repository_button": known}


def test_worksheets_never_open_in_colab(monkeypatch):
    monkeypatch.setattr(address, "colab_url", lambda path: URL)
    assert "Open in Colab" in extension._launch_links(CHAPTERS[0])
    assert list(extension._launch_links(WORKSHEETS[0])) == ["Run in your browser", "Print"]


def test_on_paper_the_solutions_come_last():
    notebook = nbformat.read(WORKSHEETS[0], as_version=4)
    media.for_paper(notebook)
    exercises, _, solutions = "\n".join(cell.source for cell in notebook.cells).partition("## Solutions")
    assert (
        exercises.count("## Exercise") == exercises.count("*Hint.*") == solutions.count("**Solution 1.") == 8
    )
    assert "check(" not in exercises + solutions
    assert "def my_regret" in solutions


def test_the_pdf_names_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match=r"(?s)lacks latexmk and xelatex.*apt install latexmk"):
        pdf.main()
