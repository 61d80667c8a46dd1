"""Averaged logistic SGD with steps c/sqrt(n) and L2, over one shuffled pass."""

import warnings
from typing import Any, Iterator

import numpy as np

from harness import Array, Driver, Row, in_turn, time_call

L2 = 1e-5


def draw_labels(random: np.random.Generator, rows: Any) -> Array:
    margins = 3 * (rows @ random.standard_normal(rows.shape[1]))
    return np.where(random.logistic(size=len(margins)) < margins, 1.0, -1.0)


def dense_rows(count: int, dim: int) -> tuple[Any, dict[str, Array]]:
    random = np.random.default_rng(dim)
    rows = random.standard_normal((count, dim)) / np.sqrt(dim)
    return rows, {"values": rows, "labels": draw_labels(random, rows)}


def sparse_rows(count: int, dim: int, filled: int) -> tuple[Any, dict[str, Array]]:
    from scipy.sparse import csr_matrix

    random = np.random.default_rng(dim)
    rows = csr_matrix((random.standard_normal(count * filled) / np.sqrt(filled),
                       random.integers(dim, size=count * filled),
                       np.arange(count + 1) * filled), shape=(count, dim))
    rows.sum_duplicates()
    return rows, {"values": rows.data, "columns": rows.indices.astype(np.uint32),
                  "starts": rows.indptr.astype(np.uintp), "labels": draw_labels(random, rows)}


def compare(job: str, rows: Any, arrays: dict[str, Array], steps: Array, target: float) -> Row:
    import sklearn
    from sklearn.linear_model import SGDClassifier

    labels = arrays["labels"]
    driver = Driver("sgd", {**arrays, "steps": steps})

    def peer_fits() -> Array:
        with sklearn.config_context(assume_finite=True), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return np.concatenate([
                SGDClassifier(loss="log_loss", alpha=L2, learning_rate="invscaling", eta0=step,
                              power_t=0.5, average=True, max_iter=1, tol=None, random_state=1,
                              fit_intercept=False).fit(rows, labels).coef_ for step in steps])

    def least_loss(models: Array) -> float:
        margins = rows @ models.reshape(len(steps), -1).T
        return float(np.logaddexp(0, -labels[:, None] * margins).mean(axis=0).min())

    repeats = 3 if len(steps) == 1 else 1
    ours, peer = in_turn(lambda: driver.time(repeats, rows.shape[1], L2),
                         lambda: time_call(peer_fits, repeats), rounds=5)
    return Row(job, f"scikit-learn {sklearn.__version__}", peer.seconds, ours.seconds, target,
               f"{1e9 * ours.seconds / len(labels):.0f} ns a sample; loss "
               f"{least_loss(ours.result):.4f}, peer {least_loss(peer.result):.4f}")


def dense_sgd() -> Iterator[Row]:
    for count, dim in (500_000, 20), (500_000, 54), (50_000, 500):
        yield compare(f"SGD, {count:,} x {dim}", *dense_rows(count, dim), np.array([4.0]), 3)


def sparse_sgd() -> Iterator[Row]:
    yield compare("SGD, sparse 200,000 x 50,000", *sparse_rows(200_000, 50_000, 75),
                  np.array([100.0]), 2)


def sgd_sweep() -> Iterator[Row]:
    yield compare("SGD, 32 steps on 200,000 x 54", *dense_rows(200_000, 54),
                  np.geomspace(0.01, 100, 32), 10)


JOBS = [dense_sgd, sparse_sgd, sgd_sweep]
