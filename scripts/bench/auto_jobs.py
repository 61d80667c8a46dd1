"""The default learner beside its peers, by 5-NN accuracy. It gets the rows as they are."""

import gzip
from functools import cache, partial
from typing import Callable, Iterator, Optional

import numpy as np

from data_files import find_file
from harness import Contest, Peer, Quality
from metric_jobs import DIGITS, Split, accuracy, by_mlpack, mean_accuracy, standardised
from sides import Array, Driver, Side, call, mean_of

SMALL_SETS = ["iris", "wine", "breast-cancer", "ionosphere", "balance-scale", "digits"]
REPEATS, DIGITS_REPEATS, ALLOWED_GAP = 10, 2, 0.5
MOST_MEGABYTES, FASHION_ACCURACY = 200, 87
ACCURACY, SHARED = "5-NN accuracy (%)", "psdlab shares out each step"


def by_auto(split: Split, rank: int, seed: int = 0) -> Side:
    return Driver("auto", {"points": split.points, "classes": split.classes}).side(rank, seed)


def by_nca(split: Split, rank: Optional[int] = None) -> Array:
    from sklearn.neighbors import NeighborhoodComponentsAnalysis
    nca = NeighborhoodComponentsAnalysis(rank, random_state=0)
    return np.asarray(nca.fit(split.points, split.classes).components_)


def by_lda(split: Split, rank: Optional[int] = None) -> Array:
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
    lda = LinearDiscriminantAnalysis().fit(split.points, split.classes)
    return np.asarray(lda.scalings_.T[:rank])


PEERS: list[tuple[str, str, Callable[[Split], Array]]] = [
    ("", "Euclidean", lambda split: np.eye(split.points.shape[1])),
    ("sklearn.discriminant_analysis", "LDA", by_lda),
    ("sklearn.neighbors", "NCA", by_nca),
    ("mlpack", "LMNN, L-BFGS", by_mlpack),
]


def folds_of(name: str) -> list[Split]:
    table = np.loadtxt(next(DIGITS.parent.glob(f"{name}.csv*")), str, delimiter=",", skiprows=1)
    points = table[:, :-1].astype(float)
    classes = np.unique(table[:, -1], return_inverse=True)[1].astype(np.uint32)
    splits = []
    for seed in range(DIGITS_REPEATS if name == "digits" else REPEATS):
        halves = np.array_split(np.random.default_rng(seed).permutation(len(table)), 2)
        splits += [Split(points[a], classes[a], points[b], classes[b])
                   for a, b in (halves, halves[::-1])]
    return splits


def on_folds(name: str) -> Contest:
    """The peers' rows are standardised, so their maps are scaled back to take the raw ones.
    Sides remember their timings, for the mean over the sets."""
    splits = folds_of(name)

    def fit(learn: Callable[[Split], Array], split: Split) -> Array:
        spread = split.points.std(axis=0)
        return np.asarray(learn(standardised(split)) / np.where(spread > 0, spread, 1))

    return Contest(
        f"auto, {name}",
        cache(mean_of([by_auto(split, 0, seed) for seed, split in enumerate(splits)])),
        [Peer(modules, setup, cache(mean_of([call(partial(fit, learn, s)) for s in splits])), 0)
         for modules, setup, learn in PEERS],
        Quality(ACCURACY, partial(mean_accuracy, splits),
                lambda ours, peer: ours >= peer - ALLOWED_GAP), rounds=1, on_all_cores=None)


def auto_accuracy() -> Iterator[Contest]:
    """Two-fold cross-validation on the same folds: near every peer, and the best in the mean."""
    sets = [on_folds(name) for name in SMALL_SETS]
    yield from sets

    def mean_score(results: list[list[Array]]) -> float:
        return float(np.mean([each.quality.of(result) for each, result in zip(sets, results)]))

    yield Contest(
        "auto, the mean of those sets", mean_of([each.ours for each in sets]),
        [Peer(modules, setup, mean_of([each.peers[i].side for each in sets]), 0)
         for i, (modules, setup, _) in enumerate(PEERS)],
        Quality(ACCURACY, mean_score, lambda ours, peer: ours >= peer), rounds=1, on_all_cores=None)


def against_nca(name: str, rank: int, least: float, on_all_cores: Optional[str]) -> Contest:
    """The peers get the raw rows too: on these sets all columns share one unit."""
    train, test = (np.loadtxt(find_file(f"{name.lower()}-{part}.csv.gz"), delimiter=",")
                   for part in ("train", "test"))
    split = Split(train[:, :-1].copy(), train[:, -1].astype(np.uint32),
                  test[:, :-1], test[:, -1].astype(np.uint32))
    return Contest(
        f"auto, {name} at rank {rank}", by_auto(split, rank),
        [Peer("sklearn.neighbors", "NCA", call(partial(by_nca, split, rank)), 30),
         Peer("sklearn.discriminant_analysis", "LDA", call(partial(by_lda, split, rank)), None)],
        Quality(ACCURACY, partial(accuracy, split), lambda ours, _: ours >= least),
        rounds=1, on_all_cores=on_all_cores,
        most_megabytes=MOST_MEGABYTES - split.points.nbytes / 1e6)


def auto_usps() -> Iterator[Contest]:
    """NCA is slow, and fit_command has this set on all cores."""
    yield against_nca("USPS", 32, 94.4, None)


def auto_isolet() -> Iterator[Contest]:
    yield against_nca("Isolet", 25, 95.0, SHARED)


def auto_fashion() -> Iterator[Contest]:
    """NCA's 60,000 x 60,000 arrays would need 29 GB each."""
    parts: list[Array] = []
    for part in "train", "t10k":
        for kind, header in ("images-idx3", 16), ("labels-idx1", 8):
            path = find_file(f"{part}-{kind}-ubyte.gz", "install Debian's dataset-fashion-mnist",
                             "/usr/share/datasets/fashion-mnist")
            values = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)
            parts.append(values.reshape(-1, 28 * 28).astype(float) if kind.startswith("images")
                         else values.astype(np.uint32))
    split = Split(*parts)
    yield Contest(
        "auto, Fashion-MNIST at rank 32", by_auto(split, 32),
        [Peer("sklearn.discriminant_analysis", "LDA", call(partial(by_lda, split)), 0)],
        Quality(ACCURACY, partial(accuracy, split), lambda ours, _: ours >= FASHION_ACCURACY),
        rounds=1, on_all_cores=SHARED)


JOBS = [auto_accuracy, auto_usps, auto_isolet, auto_fashion]
