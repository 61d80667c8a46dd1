"""Averaged logistic SGD with steps c/sqrt(n) and L2, over one shuffled pass."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any, Iterator

import numpy as np

from harness import Contest, Peer, Quality
from sides import Array, Driver, Timing, call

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


def contest(job: str, rows: Any, arrays: dict[str, Array], steps: Array, target: float) -> Contest:
    labels, alone = arrays["labels"], len(steps) == 1
    repeats = 3 if alone else 1

    def fit(step: float) -> Array:
        import sklearn.linear_model
        with sklearn.config_context(assume_finite=True):
            return np.asarray(sklearn.linear_model.SGDClassifier(
                loss="log_loss", alpha=L2, learning_rate="invscaling", eta0=step, power_t=0.5,
                average=True, max_iter=1, tol=None, random_state=1, fit_intercept=False
            ).fit(rows, labels).coef_)

    def fits(threads: int) -> Timing:
        with ThreadPoolExecutor(threads) as pool:  # scikit-learn's loop releases Python's lock
            return call(lambda: np.concatenate(list(pool.map(fit, steps))), repeats)(threads)

    def least_loss(models: Array) -> float:
        margins = rows @ models.reshape(len(steps), -1).T
        return float(np.logaddexp(0, -labels[:, None] * margins).mean(axis=0).min())

    return Contest(
        job, Driver("sgd", {**arrays, "steps": steps}).side(repeats, rows.shape[1], L2),
        [Peer("sklearn.linear_model", "SGDClassifier", fits, target)],
        Quality("the training loss", least_loss, lambda ours, peer: ours <= 1.01 * peer),
        rounds=5 if alone else 1,
        on_all_cores="one run is sequential by nature" if alone else "psdlab uses one thread")


def dense_sgd() -> Iterator[Contest]:
    for count, dim in (500_000, 20), (500_000, 54), (50_000, 500):
        yield contest(f"SGD, {count:,} x {dim}", *dense_rows(count, dim), np.array([4.0]), 3)


def sparse_sgd() -> Iterator[Contest]:
    yield contest("SGD, sparse 200,000 x 50,000", *sparse_rows(200_000, 50_000, 75),
                  np.array([100.0]), 2)


def sgd_sweep() -> Iterator[Contest]:
    yield contest("SGD, 32 steps on 200,000 x 54", *dense_rows(200_000, 54),
                  np.geomspace(0.01, 100, 32), 10)


JOBS = [dense_sgd, sparse_sgd, sgd_sweep]
