import pytest

from tools import pdf


def test_the_pdf_names_what_to_install(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match=r"(?s)lacks latexmk and xelatex.*apt install latexmk"):
        pdf.main()
