from types import SimpleNamespace

import pytest

from tests.book import CHAPTERS, WORKSHEETS
from tools import address
from tools.site import extension

URL = "https://github.com/OWNER/NAME"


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
