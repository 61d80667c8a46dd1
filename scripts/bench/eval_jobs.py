"""K-means and exact nearest neighbours, beside scikit-learn's."""

from typing import Iterator

import numpy as np

from harness import Array, Driver, Row, in_turn, time_call


def kmeans() -> Iterator[Row]:
    """Noise has no clusters, so runs are long. Times and inertias are means over several seeds."""
    import sklearn
    from sklearn.cluster import KMeans

    dim, clusters, starts, seeds = 16, 10, 10, 5
    points = np.random.default_rng(1).standard_normal((10_000, dim))
    driver = Driver("eval", {"points": points})

    def inertias() -> Array:
        return np.array([KMeans(clusters, n_init=starts, random_state=seed).fit(points).inertia_
                         for seed in range(seeds)])

    ours, peer = in_turn(lambda: driver.time("kmeans", 1, dim, clusters, starts, seeds),
                         lambda: time_call(inertias, 1), rounds=3)
    ratio = ours.result.mean() / peer.result.mean()
    if not ratio < 1.001:
        raise AssertionError(f"our inertia is {ratio} of the peer's")
    yield Row("K-means, 10,000 x 16, 10 starts", f"scikit-learn {sklearn.__version__}",
              peer.seconds / seeds, ours.seconds / seeds, 2, f"inertia {ratio:.4f} of the peer's")


def nearest_in(dim: int, rounds: int) -> Row:
    import sklearn
    from sklearn.neighbors import NearestNeighbors

    k = 5
    random = np.random.default_rng(1)
    points, queries = random.standard_normal((60_000, dim)), random.standard_normal((10_000, dim))
    driver = Driver("eval", {"points": points, "queries": queries})

    def indices() -> Array:
        search = NearestNeighbors(n_neighbors=k).fit(points)
        return np.ravel(search.kneighbors(queries, return_distance=False))

    ours, peer = in_turn(lambda: driver.time("nearest", 1, dim, k), lambda: time_call(indices, 1),
                         rounds=rounds)
    if not np.array_equal(ours.result, peer.result):
        raise AssertionError("the neighbours differ")
    return Row(f"5-NN, 10,000 x 60,000, d = {dim}", f"scikit-learn {sklearn.__version__}",
               peer.seconds, ours.seconds, 2, "the same neighbours")


def nearest() -> Iterator[Row]:
    yield nearest_in(dim=32, rounds=3)
    yield nearest_in(dim=784, rounds=1)


JOBS = [kmeans, nearest]
