import matplotlib.pyplot as plt

from pymargins.losses import hinge, perceptron, savage
from tests.calibration.table import analysis


def test_the_card_tells_a_proof_from_evidence():
    proved, weighed = (analysis(savage, method)._repr_markdown_() for method in ("symbolic", "numeric"))
    assert "is calibrated.** Proved" in proved
    assert r"\psi(\theta) = \frac{\theta^{2}}{4}" in proved
    assert "not a proof" in weighed
    assert "Closed forms" not in weighed
    assert repr(analysis(perceptron, "symbolic")).startswith(
        "<perceptron: not calibrated (symbolic). The loss"
    )


def test_the_card_shows_its_text_and_then_one_figure(monkeypatch):
    shown, report = [], analysis(hinge, "symbolic")
    monkeypatch.setattr("IPython.display.display", lambda item, **_: shown.append(item))
    report._ipython_display_()
    text, figure = shown
    assert text == {"text/markdown": report._repr_markdown_(), "text/plain": repr(report)}
    assert len(figure.axes) == 2
    assert plt.get_fignums() == []
