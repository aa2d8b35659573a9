"""One palette and one look for every figure."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from pymargins import losses
from pymargins._core.numbers import Array
from pymargins.losses import MarginLoss

INK, MUTED, RULE, REGRET = "#1f2933", "#5f6b7a", "#cbd2d9", "#882255"

#: For +1 and -1, and for the first, second and third of several labels.
_LABELS = ("#5e4fa2", "#c77c00", "#1f9e89")
PLUS, MINUS = _LABELS[:2]

#: From the Okabe-Ito and Tol palettes. Where losses meet in one figure, their dashes differ too.
_LOSSES = {
    losses.hinge: "#0072b2",
    losses.logistic: "#d55e00",
    losses.squared: "#009e73",
    losses.exponential: "#cc79a7",
    losses.squared_hinge: "#56b4e9",
    losses.modified_huber: "#117733",
    losses.sigmoid: "#aa4499",
    losses.ramp: "#999933",
    losses.savage: "#332288",
    losses.dwd: "#44aa99",
    losses.perceptron: "#cc6677",
    losses.zero_one: MUTED,
    losses.constant: "#999999",
}

_RC: Any = {
    "figure.dpi": 150,
    "figure.constrained_layout.use": True,
    "font.size": 11,
    "axes.titlesize": 11,
    "axes.labelpad": 6,
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.labelcolor": INK,
    "text.color": INK,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "lines.linewidth": 2.2,
    "legend.frameon": False,
}

P = ParamSpec("P")


def styled(draw: Callable[P, Figure]) -> Callable[P, Figure]:
    """Draw in the book's style, leaving the reader's settings alone and no half-drawn figure behind."""

    @wraps(draw)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> Figure:
        before = set(plt.get_fignums())
        try:
            with plt.rc_context(_RC):
                return draw(*args, **kwargs)
        except Exception:
            for number in set(plt.get_fignums()) - before:
                plt.close(number)
            raise

    return wrapper


def panels(columns: int = 1, height: float = 3.5, **options: Any) -> tuple[Figure, Any]:
    return plt.subplots(1, columns, figsize=(7, height), **options)


def loss_colour(phi: MarginLoss) -> str:
    return _LOSSES.get(phi, INK)


def label_colour(position: int) -> str:
    return _LABELS[position] if position < len(_LABELS) else MUTED


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    red, green, blue = (1 - strength * (1 - channel) for channel in to_rgb(colour))
    return red, green, blue


def title(phi: MarginLoss) -> str:
    return "custom" if phi.name == "lambda" else phi.name.replace("_", " ")


def number(value: Any) -> str:
    return f"{round(float(value), 4) + 0:g}".replace("-", "−")


def floats(values: Any) -> Array:
    return np.asarray(values, dtype=float)


def grid(low: float, high: float) -> Array:
    return np.round(np.linspace(low, high, 1201), 12)


def note(
    ax: Axes, text: str, at: Sequence[float], offset: tuple[float, float] = (0, 0), **options: Any
) -> None:
    """Text beside a point, moved by `offset` in points."""
    options = {"ha": "center", "va": "center"} | options
    ax.annotate(text, (at[0], at[1]), xytext=offset, textcoords="offset points", **options)


def arrow(
    ax: Axes, start: tuple[float, float], end: tuple[float, float], colour: str, **options: Any
) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": 1.6, "shrinkA": 0, "shrinkB": 0} | options
    ax.annotate("", end, start, arrowprops=style)


def zero_line(ax: Axes) -> None:
    ax.axvline(0, color=RULE, lw=1, zorder=0)
