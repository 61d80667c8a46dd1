"""The default metric on classes that it has not seen, beside the plain distance and whitening."""

import numpy as np
import pytest

from conftest import full_size

DIM = 96


def embeddings(nuisance, seed=5):
    """Unit vectors in classes of 2 to 5, for training and test, with ten nuisance directions."""
    random = np.random.default_rng(seed)
    axes = np.linalg.qr(random.normal(size=(DIM, DIM)))[0] * np.linspace(1, 0.6, DIM)[:, None]
    styles = np.linalg.qr(random.normal(size=(DIM, 10)))[0].T
    for count in 400, 600:
        classes = np.repeat(np.arange(count), random.integers(2, 6, count))
        rows = (random.normal(size=(count, DIM)) @ axes)[classes]
        rows += 0.9 * random.normal(size=rows.shape)
        rows += nuisance * random.normal(size=(len(rows), 10)) @ styles
        yield rows / np.linalg.norm(rows, axis=1, keepdims=True), classes


def recall(points, classes):
    distances = (points ** 2).sum(axis=1) - 2 * points @ points.T
    np.fill_diagonal(distances, np.inf)
    return np.mean(classes[distances.argmin(axis=1)] == classes)


def whitening(rows, similar, shrinkage):
    differences = rows[similar[:, 0]] - rows[similar[:, 1]]
    values, vectors = np.linalg.eigh(differences.T @ differences)
    return vectors / np.sqrt((1 - shrinkage) * values + shrinkage * values.mean())


def write_pairs(lab, pairs, classes):
    alike = classes[pairs[:, 0]] == classes[pairs[:, 1]]
    np.savetxt(lab.folder / "pairs.csv", np.c_[pairs + 1, alike], fmt="%d", delimiter=",")
    return "--label", "none", "--pairs", "pairs.csv"


def embed(lab, rows, test, *arguments):
    np.save(lab.folder / "rows.npy", rows)
    np.save(lab.folder / "test.npy", test)
    lab.call("fit", "rows.npy", "-o", "model", *arguments)
    lines = lab.call("transform", "model", "test.npy").stdout.splitlines()
    return np.loadtxt(lines[-len(test):], delimiter=",", ndmin=2)


@pytest.mark.parametrize("source", ["labels", "pairs", "similar pairs"])
@pytest.mark.parametrize("nuisance", [pytest.param(0, marks=full_size), 2])
def test_the_default_is_no_worse_than_doing_nothing_or_whitening(lab, nuisance, source):
    (rows, classes), (test, unseen) = embeddings(nuisance)
    similar = np.argwhere(np.triu(classes[:, None] == classes, 1))
    others = np.random.default_rng(1).integers(len(rows), size=similar.shape)
    np.save(lab.folder / "classes.npy", classes)
    arguments = ("--labels", "classes.npy") if source == "labels" else write_pairs(
        lab, np.r_[similar, others] if source == "pairs" else similar, classes)
    best = max(recall(test @ whitening(rows, similar, a), unseen) for a in (1, 0.5, 0.1))
    assert 0.5 < best < 0.99
    assert recall(embed(lab, rows, test, *arguments), unseen) >= best - 0.01


@full_size
def test_the_rank_is_cut_where_that_costs_nothing(lab):
    random = np.random.default_rng(2)
    classes = np.repeat(np.arange(600), 3)
    rows = random.normal(size=(len(classes), 60))
    rows[:, :8] += 5 * random.normal(size=(600, 8))[classes]
    np.save(lab.folder / "classes.npy", classes[:900])
    points = embed(lab, rows[:900], rows[900:], "--labels", "classes.npy")
    assert 8 <= points.shape[1] <= 30
    assert recall(points, classes[900:]) >= recall(rows[900:, :8], classes[900:]) - 0.01
