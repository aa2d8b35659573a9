"""A linear classifier trained on the all-pairs loss, with scikit-learn's interface."""

try:
    import sklearn as _sklearn  # noqa: F401
except ModuleNotFoundError as _error:
    raise ImportError(
        "pymargins.estimators needs scikit-learn. Install it with: pip install scikit-learn", name="sklearn"
    ) from _error

from pymargins.estimators._classifier import MarginClassifier

__all__ = ["MarginClassifier"]

# Pickles record this public name, so they outlive any change to the private modules.
MarginClassifier.__module__ = __name__
