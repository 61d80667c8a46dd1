"""The default learner beside its peers, by 5-NN accuracy. It gets the rows as they are."""

import gzip
import importlib
import os
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np

from harness import Array, Driver, Row, Timing, in_turn, time_call
from metric_jobs import DIGITS, Split, accuracy, by_mlpack, standardised

SMALL_SETS = ["iris", "wine", "breast-cancer", "ionosphere", "balance-scale", "digits"]
REPEATS, DIGITS_REPEATS, ALLOWED_GAP = 10, 2, 0.5
MOST_MEGABYTES, FASHION_ACCURACY = 200, 87


def by_auto(split: Split, rank: int, seed: int = 0) -> tuple[Timing, float]:
    """The fit, and its peak memory in megabytes."""
    run = Driver("auto", {"points": split.points, "classes": split.classes}).time(rank, seed)
    return Timing(run.seconds, run.result[1:]), float(run.result[0])


def by_nca(split: Split, rank: Any = None) -> Array:
    nca = importlib.import_module("sklearn.neighbors").NeighborhoodComponentsAnalysis
    return np.asarray(nca(rank, random_state=0).fit(split.points, split.classes).components_)


def by_lda(split: Split) -> Array:
    lda = importlib.import_module("sklearn.discriminant_analysis").LinearDiscriminantAnalysis
    return np.asarray(lda().fit(split.points, split.classes).scalings_.T)


PEERS: dict[str, Callable[[Split], Array]] = {
    "Euclidean": lambda split: np.eye(split.points.shape[1]),
    "LDA": by_lda,
    "NCA": by_nca,
    "mlpack LMNN": by_mlpack,
}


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


def verdict(met: Any) -> str:
    return "met" if met else "MISSED"


def show(name: str, cells: list[str]) -> None:
    print(f"  {name:<22}" + "".join(f"{cell:>15}" for cell in cells), flush=True)


def show_scores(name: str, scores: list[Any]) -> Array:
    line = np.append(scores, np.mean(scores))
    show(name, [f"{score:.2f}" for score in line])
    return line


def auto_accuracy() -> Iterator[Row]:
    """Two-fold cross-validation on the same folds, standardised for the peers."""
    sets = [folds_of(name) for name in SMALL_SETS]
    show("5-NN accuracy (%)", SMALL_SETS + ["mean"])
    best = np.zeros(len(sets) + 1)
    for name, peer in PEERS.items():
        try:
            best = np.maximum(best, show_scores(name, [
                np.mean([accuracy(split, peer(split)) for split in map(standardised, splits)])
                for splits in sets]))
        except ModuleNotFoundError as missing:
            print(f"  {name}: skipped; install Python's {missing.name} to run it")
    ours = show_scores("auto", [
        np.mean([accuracy(split, by_auto(split, 0, seed)[0].result)
                 for seed, split in enumerate(splits)]) for splits in sets])
    allowed = [ALLOWED_GAP] * len(sets) + [0]
    show(f"within {ALLOWED_GAP}; best mean", list(map(verdict, best - ours <= allowed)))
    return iter(())


def find_file(name: str, *more_folders: str) -> Path | None:
    folders = [*os.environ.get("PSDLAB_DATA", "").split(":"), DIGITS.parents[2] / "data"]
    paths = [Path(folder) / name for folder in [*folders, *more_folders] if folder]
    return next(filter(Path.exists, paths), None)


def against_nca(name: str, rank: int, target: float) -> Iterator[Row]:
    """NCA gets the raw rows too: on these sets all columns share one unit."""
    paths = [find_file(f"{name.lower()}-{part}.csv.gz") for part in ("train", "test")]
    tables = [np.loadtxt(path, delimiter=",") for path in paths if path]
    if len(tables) < 2:
        print(f"auto, {name}: skipped; `make data` downloads it")
        return
    split = Split(*(part for table in tables
                    for part in (table[:, :-1].copy(), table[:, -1].astype(np.uint32))))
    peer = time_call(lambda: by_nca(split, rank), 1)
    ours = in_turn(lambda: by_auto(split, rank)[0], rounds=3)[0]
    score, megabytes = accuracy(split, ours.result), by_auto(split, rank)[1]
    yield Row(f"auto, {name} at rank {rank}", "scikit-learn NCA", peer.seconds, ours.seconds, 30,
              f"5-NN accuracy {score:.2f}% ({target}% {verdict(score >= target)}), "
              f"the peer's {accuracy(split, peer.result):.2f}%; "
              f"{megabytes:.0f} MB ({MOST_MEGABYTES} {verdict(megabytes < MOST_MEGABYTES)})")


def auto_usps() -> Iterator[Row]:
    return against_nca("USPS", 32, 94.4)


def auto_isolet() -> Iterator[Row]:
    return against_nca("Isolet", 25, 95.0)


def auto_fashion() -> Iterator[Row]:
    parts: list[Array] = []
    for part in "train", "t10k":
        for kind, header in ("images-idx3", 16), ("labels-idx1", 8):
            path = find_file(f"{part}-{kind}-ubyte.gz", "/usr/share/datasets/fashion-mnist")
            if not path:
                print("auto, Fashion-MNIST: skipped; install Debian's dataset-fashion-mnist")
                return iter(())
            values = np.frombuffer(gzip.decompress(path.read_bytes()), np.uint8, offset=header)
            parts.append(values.reshape(-1, 28 * 28).astype(float) if kind.startswith("images")
                         else values.astype(np.uint32))
    split = Split(*parts)
    ours = by_auto(split, 32)[0]
    score = accuracy(split, ours.result)
    print(f"auto, Fashion-MNIST at rank 32: {ours.seconds:.1f} s, 5-NN accuracy {score:.2f}% "
          f"({FASHION_ACCURACY}% {verdict(score >= FASHION_ACCURACY)})")
    return iter(())


JOBS = [auto_accuracy, auto_usps, auto_isolet, auto_fashion]
