"""`psdlab fit` and `predict` with no options, beside an RBF SVM with a grid search."""

from functools import cache
from pathlib import Path
from typing import Iterator

import numpy as np

from command_jobs import psdlab, script
from data_files import find_file
from harness import Contest, Peer, Quality
from metric_jobs import DIGITS
from sides import Side, Timing, mean_of, new_folder

SHIPPED = ["iris", "wine", "breast-cancer", "ionosphere", "balance-scale", "digits"]
ERROR = "test error (%)"


def in_halves(path: Path) -> tuple[Path, Path]:
    """Two files without a header, of random rows, whose classes are numbers."""
    table = np.loadtxt(path, str, delimiter=",", skiprows=1)
    table[:, -1] = np.unique(table[:, -1], return_inverse=True)[1]
    halves = new_folder() / "train.csv", new_folder() / "test.csv"
    for half, rows in zip(halves, np.array_split(np.random.default_rng(0).permutation(table), 2)):
        np.savetxt(half, rows, "%s", ",")
    return halves


def fit_and_predict(fit: Side, predict: Side, test: Path) -> Side:
    """Its result is the error. It remembers its timing, for the mean over the sets."""
    truth = np.loadtxt(test, delimiter=",", usecols=-1)

    @cache
    def run(threads: int) -> Timing:
        fitted, predicted = fit(threads), predict(threads)
        return Timing(fitted.seconds + predicted.seconds,
                      max(fitted.megabytes, predicted.megabytes),
                      100 * float(np.mean(np.array(predicted.result.split(), float) != truth)))
    return run


def contest(name: str, train: Path, test: Path, target: float) -> Contest:
    """One set judges only the speed; the errors are judged by their mean."""
    ours, theirs = new_folder() / "model", new_folder() / "model"
    by_svm = fit_and_predict(script("fit_svm", train, theirs), script("predict", theirs, test),
                             test)
    return Contest(
        f"psdlab fit and predict, {name}",
        fit_and_predict(psdlab("fit", train, "-o", ours), psdlab("predict", ours, test), test),
        [Peer("sklearn pandas", "script, RBF SVM", by_svm, target or None)],
        Quality(ERROR, float, lambda ours, peer: True), rounds=1, on_all_cores=None)


def default_beside_svm() -> Iterator[Contest]:
    whole = {name: next(DIGITS.parent.glob(f"{name}.csv*")) for name in SHIPPED}
    whole |= {name: find_file(f"{name}.csv.gz") for name in ("pendigits", "spambase")}
    contests = [contest(name, *in_halves(path), 0) for name, path in whole.items()]
    for name in "usps", "isolet":
        train, test = (find_file(f"{name}-{part}.csv.gz") for part in ("train", "test"))
        contests.append(contest(name, train, test, 20))
    yield from contests
    by_svm = mean_of([each.peers[0].side for each in contests])
    yield Contest(f"psdlab fit and predict, the mean of {len(contests)} sets",
                  mean_of([each.ours for each in contests]),
                  [Peer("sklearn pandas", "script, RBF SVM", by_svm, 0)],
                  Quality(ERROR, lambda errors: float(np.mean(errors)),
                          lambda ours, peer: ours < peer),
                  rounds=1, on_all_cores=None)


JOBS = [default_beside_svm]
