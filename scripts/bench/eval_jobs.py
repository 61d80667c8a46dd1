"""K-means and exact nearest neighbours, beside scikit-learn's."""

from functools import partial
from typing import Iterator

import numpy as np

from harness import Contest, Peer, Quality
from sides import Array, Driver, call, mean_of


def kmeans() -> Iterator[Contest]:
    """Noise has no clusters, so runs are long. Times and inertias are means over several seeds."""
    dim, clusters, starts, seeds = 16, 10, 10, range(5)
    points = np.random.default_rng(1).standard_normal((10_000, dim))
    driver = Driver("eval", {"points": points})

    def inertia(seed: int) -> float:
        from sklearn.cluster import KMeans
        return float(KMeans(clusters, n_init=starts, random_state=seed).fit(points).inertia_)

    yield Contest(
        "K-means, 10,000 x 16, 10 starts",
        mean_of([driver.side("kmeans", 1, dim, clusters, starts, seed) for seed in seeds]),
        [Peer("sklearn.cluster", "KMeans", mean_of([call(partial(inertia, s)) for s in seeds]), 2)],
        Quality("inertia a point", lambda found: float(np.mean(found)) / len(points),
                lambda ours, peer: ours <= 1.001 * peer), rounds=3)


def nearest_in(dim: int, rounds: int) -> Contest:
    k = 5
    random = np.random.default_rng(1)
    points, queries = random.standard_normal((60_000, dim)), random.standard_normal((10_000, dim))

    def indices() -> Array:
        from sklearn.neighbors import NearestNeighbors
        search = NearestNeighbors(n_neighbors=k, algorithm="brute").fit(points)
        return np.ravel(search.kneighbors(queries, return_distance=False))

    def mean_distance(found: Array) -> float:
        ranks = found.astype(int).reshape(-1, k).T
        return float(np.mean([np.linalg.norm(points[rank] - queries, axis=1) for rank in ranks]))

    return Contest(
        f"exact 5-NN, 10,000 x 60,000, d = {dim}",
        Driver("eval", {"points": points, "queries": queries}).side("nearest", 1, dim, k),
        [Peer("sklearn.neighbors", "brute force", call(indices), 2)],
        Quality("the mean distance to a neighbour", mean_distance, lambda ours, peer: ours == peer),
        rounds, on_all_cores="psdlab shares out the queries")


def nearest() -> Iterator[Contest]:
    yield nearest_in(dim=32, rounds=3)


def nearest_wide() -> Iterator[Contest]:
    yield nearest_in(dim=784, rounds=1)


JOBS = [kmeans, nearest, nearest_wide]
