"""The kinds on users' files."""

import numpy as np
import pytest

from conftest import ROOT


def save(lab, name, features, labels):
    lab.write(name, "\n".join(",".join([*map(repr, map(float, row)), str(label)])
                              for row, label in zip(features, labels)))


def iris():
    path = ROOT / "configs/datasets/iris.csv"
    rows = [line.split(",") for line in path.read_text().splitlines()[1:]]
    return np.array([row[:-1] for row in rows], dtype=float), [row[-1] for row in rows]


def metric_errors(lab, features, labels, extra=""):
    save(lab, "mine.csv", features, labels)
    lab.run("[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = mine.csv\n" + extra
            + "[method euclidean]\n[method flat]\n[method polar]\n")
    return lab.means("error")


@pytest.mark.parametrize("x_unit, y_unit", [(1, 1), (1e-12, 1e12), (1e12, 1e-12)])
def test_regression_recovers_a_users_w_in_any_units(lab, x_unit, y_unit):
    random = np.random.default_rng(0)
    inputs = random.normal(0.3, 1, (400, 5)) * [1, 10, 0.1, 1, 1]
    factor = random.normal(size=(5, 2)) / inputs.std(0)[:, None]
    targets = ((inputs @ factor) ** 2).sum(1) * y_unit
    save(lab, "mine.csv", inputs * x_unit, targets)
    lab.run("[experiment]\nkind = regression\n[data]\nsource = mine.csv\n"
            "[method]\nrank = 2\n[method flat]\n[method polar]\n")
    assert all(error < 1e-5 * targets.var() for error in lab.means("test_mse").values())


def test_leave_one_out_matches_a_naive_knn_scaled_on_the_training_rows(lab):
    random = np.random.default_rng(1)
    features = random.standard_cauchy((40, 3))
    labels = features[:, 0] + features[:, 1] > 0

    def mistakes(scale_rows):
        wrong = 0
        for i in range(40):
            others = np.arange(40) != i
            scaled = features / scale_rows(others).std(0)
            nearest = np.argsort(((scaled[others] - scaled[i]) ** 2).sum(1))[:5]
            wrong += (labels[others][nearest].sum() > 2) != labels[i]
        return wrong

    honest, leaky = mistakes(lambda others: features[others]), mistakes(lambda _: features)
    assert honest != leaky
    errors = metric_errors(lab, features, labels, "folds = 40\n")
    assert errors["euclidean"] == pytest.approx(honest / 40)


def test_units_offsets_constant_columns_and_class_names_change_nothing(lab):
    features, labels = iris()
    features = features + np.random.default_rng(2).normal(0, 0.01, features.shape)
    plain = metric_errors(lab, features, labels)
    assert plain["flat"] < 0.1
    changed = features * [2.0 ** -40, 2.0 ** 40, 1, 1] + [0, 0, 2.0 ** 20, 0]
    changed = np.column_stack([changed, np.full(150, 0.1)])
    assert metric_errors(lab, changed, [label[::-1] for label in labels]) == pytest.approx(
        plain, abs=0.007)


def test_duplicates_lone_classes_and_wide_data_work(lab):
    random = np.random.default_rng(3)
    labels = np.array([0, 1] * 8 + [2])
    features = random.normal(size=(17, 300)) + 3 * labels[:, None]
    rows = [*range(17)] + [0] * 8
    errors = metric_errors(lab, features[rows], [f"class {label}" for label in labels[rows]])
    assert all(error < 0.3 for error in errors.values())
    assert lab.means("identical_pairs")["flat"] > 0


def test_learning_finds_the_informative_directions(lab):
    lab.run("[experiment]\nkind = metric\nrepeats = 3\n[data]\ndim = 40\nrank = 2\n"
            "[constraints]\npairs = 5000\n[score]\ncurve = log\n[method euclidean]\n"
            "[method flat]\nsolver = batch, online\n")
    errors = lab.means("error", "solver")
    assert errors["flat", "batch"] < errors["euclidean", None]
    assert errors["flat", "online"] < errors["euclidean", None]
    assert lab.one("SELECT count(DISTINCT step) FROM curves WHERE metric = 'error'") > 10
