"""Metric learning at full rank on half of the 8x8 digits, scored by 5-NN on the other half."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Iterator

import numpy as np

from harness import Contest, Peer, Quality
from sides import ROOT, Array, Driver, Timing, call, mean_of

DIGITS = ROOT / "configs/datasets/digits.csv.gz"
PAIRS, NEIGHBOURS, TARGETS, SPLITS = 3600, 5, 3, 3
ITML_BUDGET_SECONDS = 0.3


@dataclass
class Split:
    points: Array
    classes: Array
    test_points: Array
    test_classes: Array


def standardised(split: Split) -> Split:
    mean, spread = split.points.mean(axis=0), split.points.std(axis=0)
    spread[spread == 0] = 1
    return Split((split.points - mean) / spread, split.classes,
                 (split.test_points - mean) / spread, split.test_classes)


def draw(seed: int) -> Split:
    """Standardised on the training half."""
    table = np.random.default_rng(seed).permutation(np.loadtxt(DIGITS, delimiter=",", skiprows=1))
    points, classes, half = table[:, :-1], table[:, -1].astype(np.uint32), len(table) // 2
    return standardised(Split(points[:half], classes[:half], points[half:], classes[half:]))


def driver_for(split: Split) -> Driver:
    """Meyer et al.'s constraints: random pairs, bounded by the 5th and 95th percentiles."""
    random, count = np.random.default_rng(0), len(split.points)
    first = random.integers(count, size=PAIRS)
    second = (first + random.integers(1, count, size=PAIRS)) % count
    distances = ((split.points[first] - split.points[second]) ** 2).sum(axis=1)
    alike = split.classes[first] == split.classes[second]
    return Driver("metric", {
        "points": split.points,
        "classes": split.classes,
        "pairs": np.column_stack([first, second]).astype(np.uint32),
        "bounds": np.where(alike, np.percentile(distances, 5), np.percentile(distances, 95)),
        "relations": np.where(alike, 1, -1).astype(np.int8),
    })


def accuracy(split: Split, transform: Array) -> float:
    """In percent, after x -> transform x. A tied vote goes to the class of the nearest point."""
    factor = transform.reshape(-1, split.points.shape[1]).T
    known, queries = split.points @ factor, split.test_points @ factor
    norms, blocks = (known ** 2).sum(axis=1), np.array_split(queries, len(queries) // 200 + 1)
    nearest = split.classes[np.vstack([
        np.argpartition(norms - 2 * block @ known.T, range(NEIGHBOURS))[:, :NEIGHBOURS].copy()
        for block in blocks])]
    votes = (nearest[:, :, None] == nearest[:, None, :]).sum(axis=2)
    predicted = nearest[np.arange(len(nearest)), votes.argmax(axis=1)]
    return 100 * float(np.mean(predicted == split.test_classes))


def by_mlpack(split: Split) -> Array:
    import mlpack
    learned = mlpack.lmnn(input_=split.points, labels=split.classes.astype(np.int64), k=TARGETS,
                          optimizer="lbfgs", copy_all_inputs=True)
    return np.asarray(learned["output"].T)  # the binding returns the transpose


def mean_accuracy(splits: list[Split], transforms: list[Array]) -> float:
    return float(np.mean(list(map(accuracy, splits, transforms))))


def contest(method: str, splits: list[Split], peer: Peer) -> Contest:
    # The standard error of an accuracy near 98% on these test rows is a quarter of a point.
    return Contest(
        f"{method.upper()}, half of the digits",
        mean_of([driver_for(split).side(method, 1) for split in splits]), [peer],
        Quality("5-NN accuracy (%)", partial(mean_accuracy, splits),
                lambda ours, theirs: math.isnan(theirs) or ours >= theirs - 0.25), rounds=1)


def itml() -> Iterator[Contest]:
    budget = Peer("", "a fixed budget", lambda _: Timing(ITML_BUDGET_SECONDS, math.nan, None), 1)
    yield contest("itml", [draw(seed) for seed in range(SPLITS)], budget)


def lmnn() -> Iterator[Contest]:
    splits = [draw(seed) for seed in range(SPLITS)]
    fits = mean_of([call(partial(by_mlpack, split)) for split in splits])
    yield contest("lmnn", splits, Peer("mlpack", "LMNN, L-BFGS", fits, 10))


JOBS = [itml, lmnn]
