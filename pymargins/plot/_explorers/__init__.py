"""Figures with sliders that need no kernel.

A scene is written once, in SymPy, by calling the package's own functions on the sliders' symbols. `web` turns its
formulas into JavaScript for one small component, and `still` draws the same scene with Matplotlib.
"""

from base64 import b64encode
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

if TYPE_CHECKING:
    from pymargins.plot._explorers.scene import Scene


@dataclass(frozen=True, repr=False)
class Explorer:
    """A figure with sliders. A notebook shows it live, and anything that cannot run scripts shows it still."""

    _scene: "Scene"

    def html(self) -> str:
        """The live figure, as a piece of HTML that loads nothing else."""
        from pymargins.plot._explorers import web

        return web.html(self._scene)

    def figure(self) -> Figure:
        """The still figure, with the sliders at their opening values."""
        from pymargins.plot._explorers import still

        return still.draw(self._scene)

    def __repr__(self) -> str:
        return f"<Explorer: {self._scene.title}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        figure, image = self.figure(), BytesIO()
        figure.savefig(image, format="png", dpi="figure")
        plt.close(figure)
        return {"text/html": self.html(), "image/png": b64encode(image.getvalue()).decode()}


def scenes() -> dict[str, Any]:
    from pymargins.plot._explorers import applied, optimal, part1, part2

    return {
        build.__name__: build for build in (*part1.SCENES, *part2.SCENES, *optimal.SCENES, *applied.SCENES)
    }


def explorer(name: str) -> Explorer:
    """One of the book's explorers, opened on its chapter's worked example.

    Parameters
    ----------
    name
        ``"risk"``, ``"reflection"``, ``"threshold"``, ``"margins"``, ``"pairs"``, ``"cycle"``, ``"bound"``,
        ``"simplex"``, ``"rules"`` or ``"outlier"``, in the order of the chapters. The last needs scikit-learn.
    """
    if not isinstance(name, str) or name not in scenes():
        raise ValueError(f"name is {name!r}, but the explorers are {', '.join(scenes())}.")
    return Explorer(scenes()[name]())
