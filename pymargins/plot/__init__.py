"""The book's figures, drawn from the package's own numbers.

Each function but `explorer` returns a Matplotlib figure. Call ``plt.show()`` to see it, or ``savefig`` to keep it.
A loss or a label has the same colour in every figure.
"""

from pymargins.plot._binary import gap_against_regret, losses, reflection, regret_plane, risk_mixture
from pymargins.plot._calibration import bound_cloud, convexity, optimal_risks, psi_curves
from pymargins.plot._consistency import failing_regions, failing_share, hinge_simplex
from pymargins.plot._explorers import Explorer, explorer
from pymargins.plot._multiclass import decoder_regions, pair_risks, pair_table, risk_contours, score_line
from pymargins.plot._overview import overview
from pymargins.plot._pairwise import advantages, preference_graphs
from pymargins.plot._population import sample_means, two_gaussians
from pymargins.plot._ranking import digit_tournament, hodge_split, rules_compared
from pymargins.plot._training import margin_histograms, trained_regions, training_run

__all__ = [
    "Explorer",
    "advantages",
    "bound_cloud",
    "convexity",
    "decoder_regions",
    "digit_tournament",
    "explorer",
    "failing_regions",
    "failing_share",
    "gap_against_regret",
    "hinge_simplex",
    "hodge_split",
    "losses",
    "margin_histograms",
    "optimal_risks",
    "overview",
    "pair_risks",
    "pair_table",
    "preference_graphs",
    "psi_curves",
    "reflection",
    "regret_plane",
    "risk_contours",
    "risk_mixture",
    "rules_compared",
    "sample_means",
    "score_line",
    "trained_regions",
    "training_run",
    "two_gaussians",
]
