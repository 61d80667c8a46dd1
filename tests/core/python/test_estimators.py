"""The estimators behave as scikit-learn's do."""

import os
import pickle
import signal
import threading
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import psdlab
from psdlab import AveragedSGDClassifier, AveragedSGDRegressor, MetricClassifier, MetricLearner

X, y = load_wine(return_X_y=True)
METRIC_METHODS = [name for name in psdlab.methods() if name != "sgd"]


@pytest.mark.parametrize("estimator", [
    MetricLearner(), MetricLearner("flat"), MetricClassifier(), AveragedSGDClassifier(),
    AveragedSGDRegressor()], ids=repr)
def test_scikit_learns_checks_pass(estimator):
    check_estimator(estimator)


@pytest.mark.parametrize("method", METRIC_METHODS)
def test_every_method_gives_the_map_that_it_embeds_by(method):
    model = MetricClassifier(method).fit(X[::2], y[::2])
    z = model.transform(X)
    np.testing.assert_allclose(z, X @ model.components_.T + model.offset_, atol=1e-9,
                               equal_nan=False)
    assert model.score(X[1::2], y[1::2]) > 0.85 and model.method_ == method


def test_one_neighbour_predicts_as_scikit_learns_does_on_the_embedding():
    model = MetricClassifier("itml", rank=2, neighbours=1).fit(X[::2], y[::2])
    theirs = KNeighborsClassifier(1).fit(model.transform(X[::2]), y[::2])
    assert list(model.predict(X[1::2])) == list(theirs.predict(model.transform(X[1::2])))


def test_least_squares_is_near_the_closed_form():
    random = np.random.default_rng(0)
    rows = random.normal(size=(2000, 4)) * [1, 10, 100, 0.1] + 50
    targets = rows @ [1, -0.2, 0.03, 5] + 7 + random.normal(size=2000)
    ours = AveragedSGDRegressor(l2=0).fit(rows, targets)
    exact = LinearRegression().fit(rows, targets)
    np.testing.assert_allclose(ours.coef_, exact.coef_, rtol=0.01)
    np.testing.assert_allclose(ours.predict(rows), rows @ ours.coef_ + ours.intercept_,
                               equal_nan=False)


def test_a_grid_search_varies_parameters_and_keys_in_a_pipeline():
    search = GridSearchCV(
        make_pipeline(MetricLearner("itml"), KNeighborsClassifier()),
        {"metriclearner__rank": [1, 4], "metriclearner__settings__gamma": [0.1, 1]}, cv=3).fit(X, y)
    best = search.best_estimator_[0]
    assert best.rank == 4 and best.components_.shape == (4, 13) and search.best_score_ > 0.9
    assert best.settings == {"gamma": search.best_params_["metriclearner__settings__gamma"]}


def test_the_library_tunes_a_list_of_values():
    model = MetricLearner("pca", rank=[1, 6], settings={"tune": "rank"}).fit(X, y)
    assert model.remarks_ == "rank = 6" and model.transform(X).shape == (178, 6)


@pytest.mark.parametrize("estimator", [MetricClassifier(), MetricClassifier("flat", settings={
    "scale": "rms"}), AveragedSGDClassifier()], ids=repr)
def test_the_storage_of_the_rows_changes_no_prediction(estimator):
    expected = clone(estimator).fit(X, y).predict(X)
    for rows in np.asfortranarray(X), X.tolist(), pd.DataFrame(X), sparse.csc_matrix(X):
        fitted = clone(estimator).fit(rows, y)
        assert list(fitted.predict(rows)) == list(fitted.predict(X)) == list(expected)


def test_wide_sparse_rows_are_hashed_and_keep_their_map():
    rows = sparse.random(300, 200_000, density=1e-4, format="csr",
                         random_state=np.random.default_rng(0))
    with pytest.warns(UserWarning, match="hashed into 2048"):
        model = MetricLearner("pca", rank=3).fit(rows, np.arange(300) % 2)
    np.testing.assert_allclose(model.transform(rows), rows @ model.components_.T + model.offset_,
                               atol=1e-12, equal_nan=False)
    saved = pickle.dumps(model)
    assert len(saved) < 500_000
    assert (pickle.loads(saved).transform(rows) == model.transform(rows)).all()


def test_a_frame_equals_its_own_one_hot_matrix():
    frame = pd.DataFrame({"size": [1.0, None, 3, 4, 5, 6], "tint": ["r", "g", None, "r", "b", "g"],
                          "n": pd.array([1, 2, None, 4, 5, 9], "Int64"), "on": [True, False] * 3})
    nan = np.nan
    matrix = [[1, 1, 0, 0, 1, 1, 0], [nan, 0, 1, 0, 2, 0, 1], [3, nan, nan, nan, nan, 1, 0],
              [4, 1, 0, 0, 4, 0, 1], [5, 0, 0, 1, 5, 1, 0], [6, 0, 1, 0, 9, 0, 1]]
    labels = list("aaabbb")
    model = MetricLearner("euclidean").fit(frame, labels)
    expected = MetricLearner("euclidean").fit_transform(matrix, labels)
    assert (model.transform(frame) == expected).all()
    assert (model.transform(frame.assign(extra="x").iloc[::-1, ::-1]) == expected[::-1]).all()
    with pytest.warns(UserWarning, match=r"\(tint\): values that .* in 6 of 6 rows"):
        assert (model.transform(frame.assign(tint="new"))[:, 1:4] == 0).all()
    with pytest.raises(ValueError, match=r"lacks the model's column 2 \(tint\)"):
        model.transform(frame.drop(columns="tint"))
    with pytest.raises(ValueError, match=r"\(size\) holds numbers in the model, but has 'big'"):
        model.transform(frame.assign(size="big"))


def test_a_truth_value_means_the_same_in_every_form():
    frame = pd.DataFrame({"x": X[:, 0], "on": y == 1})
    forms = [frame, frame.to_numpy(), frame.astype(float), frame.astype({"on": int})]
    for training in forms:
        model = MetricLearner("euclidean").fit(training, y)
        assert all((model.transform(form) == model.transform(training)).all() for form in forms)


def test_names_of_any_type_find_their_columns():
    frame = pd.DataFrame(X[:, :3], columns=[2020, "x", (1, 2)])
    model = MetricLearner().fit(frame, y)
    assert (model.transform(frame.iloc[:, ::-1]) == model.transform(frame)).all()
    with pytest.raises(ValueError, match="reordered"):
        MetricLearner().fit(X, y).transform(pd.DataFrame(X).iloc[:, ::-1])


def test_numbers_that_pandas_kept_as_text_are_numbers():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 12]})
    marked = frame.astype(str)
    marked.loc[3], frame.loc[3] = ["?", ""], np.nan
    expected = MetricLearner().fit_transform(frame, y)
    assert (MetricLearner().fit_transform(marked, y) == expected).all()
    marked.loc[3, "a"] = "lost"
    with pytest.raises(ValueError, match=r"\(a\) holds numbers, but also 'lost'"):
        MetricLearner().fit(marked, y)


@pytest.mark.parametrize("storage", [np.asarray, sparse.csr_matrix])
def test_a_missing_value_is_the_training_mean(storage):
    model = pickle.loads(pickle.dumps(MetricLearner().fit(storage(X), y)))
    gap, filled = X[:1].copy(), X[:1].copy()
    gap[0, 6], filled[0, 6] = np.nan, X[:, 6].mean()
    np.testing.assert_allclose(model.transform(gap), model.transform(filled), equal_nan=False)


def test_probabilities_and_neighbours_follow_the_classes_and_the_rows():
    names = np.array(["c", "a", "b"])[y]
    model = MetricClassifier().fit(X, names)
    assert list(model.classes_[model.predict_proba(X).argmax(1)]) == list(model.predict(X))
    assert model.held_out_["rows"] == 178 and model.held_out_["beats_constant"]
    distances, rows = model.kneighbors(X + 0.01, 3)
    voters = KNeighborsClassifier(3).fit(model.transform(X), y)
    theirs = voters.kneighbors(model.transform(X + 0.01))
    assert (rows == theirs[1]).all() and distances == pytest.approx(theirs[0])


def test_groups_keep_a_held_out_score_honest():
    random = np.random.default_rng(2)
    groups = np.repeat(np.arange(60), 5)
    rows = random.normal(size=(60, 6))[groups] + 0.01 * random.normal(size=(300, 6))
    assert MetricClassifier().fit(rows, groups % 2).held_out_["loss"] < 0.1
    assert MetricClassifier().fit(rows, groups % 2, groups=groups).held_out_["loss"] > 0.3


def test_pairs_teach_which_column_matters():
    random = np.random.default_rng(1)
    rows = random.normal(size=(200, 5))
    pairs = random.integers(200, size=(1000, 2))
    alike = (rows[pairs[:, 0], 3] > 0) == (rows[pairs[:, 1], 3] > 0)
    model = MetricLearner(rank=2).fit(rows, pairs=np.column_stack([pairs, alike]))
    assert np.linalg.norm(model.components_, axis=0).argmax() == 3 and model.method_ == "auto"
    with pytest.raises(ValueError, match="two rows of X"):
        MetricLearner().fit(rows, pairs=[[0, 200, 1]])


@pytest.mark.parametrize("estimator, words", [
    (MetricLearner("flot"), "did you mean 'flat'"),
    (MetricLearner("flat", settings={"tole": 1}), "did you mean 'tol'"),
    (MetricLearner("flat", settings={"epochs": 3}), "applies when solver=online"),
    (MetricLearner(rank=14), "above the dimension"),
    (MetricLearner(rank=1.5), "not a whole number"),
    (MetricLearner(rank=2, settings={"rank": 3}), "given both"),
    (AveragedSGDClassifier(l2=-1), "below 0")], ids=lambda value: str(value)[:40])
def test_a_bad_setting_is_named(estimator, words):
    with pytest.raises(ValueError, match=words):
        estimator.fit(X, y)


def test_an_infinite_value_names_its_row():
    with pytest.raises(ValueError, match="row 3 holds an infinite value"):
        MetricLearner().fit([[0], [1], [np.inf], [3]], [0, 0, 1, 1])


def test_python_copies_no_rows():
    rows = np.random.default_rng(0).normal(size=(5000, 200))
    labels = rows[:, 0] > 0
    for given in rows, pd.DataFrame(rows), sparse.csr_matrix(rows):
        tracemalloc.start()
        AveragedSGDClassifier(epochs=1, step=1).fit(given, labels)
        assert tracemalloc.get_traced_memory()[1] < rows.nbytes / 4
        tracemalloc.stop()


def test_ctrl_c_stops_a_fit_that_has_let_go_of_the_gil():
    endless = MetricLearner("flat", settings={"solver": "online", "epochs": 10**9})
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        endless.fit(X, y)
    assert not hasattr(endless, "components_")
    assert MetricClassifier().fit(X, y).score(X, y) > 0.9
