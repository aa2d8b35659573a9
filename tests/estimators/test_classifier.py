"""The estimator's interface, its probabilities and its refusals."""

import math
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pymargins import MarginLoss, losses
from pymargins.estimators import MarginClassifier
from tests.estimators.reference import blobs

pytestmark = pytest.mark.filterwarnings("error::sklearn.exceptions.ConvergenceWarning")
both_solvers = pytest.mark.parametrize("loss", ["hinge", "logistic"])
X, y = blobs()


@parametrize_with_checks(
    [
        MarginClassifier(),
        MarginClassifier("logistic"),
        MarginClassifier("exponential", fit_intercept=False),
        MarginClassifier(losses.smooth_hinge(0.5)),
    ]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_grid_search_on_a_frame_with_string_labels_and_weights():
    frame, names = pd.DataFrame(X, columns=list("abcd")), pd.Series(np.array(["z", "y", "x"])[y])
    grid = {"marginclassifier__loss": ["hinge", losses.dwd], "marginclassifier__C": [0.1, 1]}
    search = GridSearchCV(
        make_pipeline(StandardScaler(), MarginClassifier()), grid, cv=2, error_score="raise"
    )
    search.fit(frame, names, marginclassifier__sample_weight=np.linspace(1, 2, 60))
    assert search.classes_.tolist() == ["x", "y", "z"]
    assert (search.predict(frame) == names).mean() > 0.7
    with pytest.raises(ValueError, match="feature names"):
        MarginClassifier().fit(frame, names).predict(frame[list("dcba")])


def test_two_classes_keep_two_rows():
    model = MarginClassifier(fit_intercept=False).fit(X, y == 1)
    assert model.coef_.shape == (2, 4)
    np.testing.assert_allclose(model.decision_function(X), X @ (model.coef_[1] - model.coef_[0]))
    assert model.predict(np.zeros((1, 4))).tolist() == [False]


@both_solvers
def test_order_repeats_and_absent_rows_change_nothing(loss):
    weights = np.where(y == 1, 0, np.arange(60) % 4)
    rows = np.random.default_rng(0).permutation(np.repeat(np.arange(60), weights))
    weighted, repeated = (
        MarginClassifier(loss).fit(X, y, weights),
        MarginClassifier(loss).fit(X[rows], y[rows]),
    )
    assert weighted.classes_.tolist() == [0, 2]
    np.testing.assert_array_equal(weighted.coef_, repeated.coef_)
    np.testing.assert_array_equal(weighted.intercept_, repeated.intercept_)


@both_solvers
@pytest.mark.parametrize("dtype", [np.float32, np.int8, np.int64])
def test_other_dtypes_are_fitted_as_float64(loss, dtype):
    given = (20 * X).astype(dtype)
    ours, theirs = (MarginClassifier(loss).fit(data, y) for data in (given, given.astype(float)))
    np.testing.assert_array_equal(ours.coef_, theirs.coef_)


@pytest.mark.parametrize("loss", ["hinge", losses.logistic, losses.smooth_hinge(0.5)], ids=repr)
def test_pickles_and_clones(loss):
    model = MarginClassifier(loss).fit(X, y)
    assert b"pymargins.estimators._" not in pickle.dumps(model)
    for copy in (pickle.loads(pickle.dumps(model)), clone(model).fit(X, y)):
        assert copy.get_params() == model.get_params()
        np.testing.assert_array_equal(copy.decision_function(X), model.decision_function(X))


def test_verbose_prints_each_iteration(capsys):
    MarginClassifier().fit(X, y)
    assert not capsys.readouterr().out
    model = MarginClassifier(verbose=True).fit(X, y)
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == model.n_iter_
    assert lines[-1].endswith(f"gap {model.duality_gap_:.1e}")


@pytest.mark.parametrize(
    "loss",
    [
        "logistic",
        "exponential",
        MarginLoss(losses.logistic, name="exponential"),
        lambda u: np.log2(1 + np.exp(-u)),
        lambda u: math.exp(-u),
    ],
)
def test_probabilities_recover_the_frequencies(loss):
    p = np.array([[0.6, 0.3, 0.1], [0.2, 0.1, 0.7]])
    assert hasattr(MarginClassifier(loss), "predict_proba")
    model = MarginClassifier(loss, C=1e8).fit([[0]] * 3 + [[1]] * 3, [0, 1, 2] * 2, p.ravel())
    np.testing.assert_allclose(model.predict_proba([[0], [1]]), p, atol=1e-6)
    assert np.isfinite(model.predict_log_proba([[1e6]])).all()
    assert model.duality_gap_ is None


@pytest.mark.parametrize(
    "loss",
    ["hinge", "squared", "unknown", None, MarginLoss(losses.dwd, name="logistic"), lambda u: np.exp(-2 * u)],
)
def test_other_losses_have_no_probabilities(loss):
    assert not hasattr(MarginClassifier(loss), "predict_proba")
    assert not hasattr(MarginClassifier(loss), "predict_log_proba")


def test_probabilities_follow_the_loss_that_was_fitted():
    model = MarginClassifier("logistic").fit(X, y)
    before = model.predict_proba(X)
    np.testing.assert_array_equal(model.set_params(loss="exponential").predict_proba(X), before)
    assert not hasattr(model.set_params(loss="hinge").fit(X, y), "predict_proba")


@pytest.mark.parametrize(
    ("loss", "reason"),
    [
        *((name, "not convex") for name in ("sigmoid", "ramp", "savage", "zero_one")),
        *((loss, "no training signal") for loss in ("constant", "perceptron", np.square, np.exp)),
        (lambda u: abs(1 - u), "kink at 1"),
        (MarginLoss(lambda u: max(0, 2 - u), name="hinge"), "kink at 2"),
        (lambda u: math.inf if u < -1 else (1 - u) ** 2, "leaps to infinity"),
        (lambda u: -u, "never negative"),
        ("log_loss", "a name from pymargins.losses"),
        ("smooth_hinge", "call it with a width"),
        (losses.smooth_hinge, "call it with a width"),
        (3, "function of the margin"),
    ],
)
def test_losses_are_refused_with_the_reason(loss, reason):
    model = MarginClassifier(loss)
    with pytest.raises((ValueError, TypeError), match=reason):
        model.fit(X, y)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("C", C) for C in (0, -1, np.inf, np.nan, "1", 1e300, 1e-300)),
        ("tol", 0),
        ("max_iter", 0),
        ("max_iter", 2.5),
        ("fit_intercept", "no"),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        MarginClassifier(**{name: value}).fit(X, y)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ((X, y, y - 1), "never negative"),
        ((X, y, np.full(60, np.nan)), "sample_weight contains NaN"),
        ((X, y, np.ones(3)), "sample_weight has shape"),
        ((X, y, y == 1), "only one class"),
        ((1e200 * X, y), "scale the features"),
        ((sparse.csr_array(X), y), "dense data is required"),
        (blobs(n=400, d=200, K=60), "limit is 10,000"),
    ],
)
def test_bad_data_is_refused(data, reason):
    with pytest.raises((ValueError, TypeError), match=reason):
        MarginClassifier().fit(*data)


def test_without_scikit_learn_the_import_says_what_to_install():
    script = "import sys; sys.modules['sklearn'] = None; import pymargins.estimators"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].startswith("ImportError")
    assert done.stderr.endswith("pip install scikit-learn\n")
