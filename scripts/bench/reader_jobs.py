"""Reading a file that is in the page cache."""

import importlib
import math
from pathlib import Path
from typing import Any, Iterator

import numpy as np

from data_files import csv_file
from harness import Contest, Peer, Quality
from sgd_jobs import sparse_rows
from sides import Driver, Timing, call, new_folder

SAME_NUMBERS = Quality("the sum of the features' magnitudes", lambda read: float(abs(read).sum()),
                       lambda ours, peer: math.isclose(ours, peer, rel_tol=1e-9))


def contest(kind: str, path: Path, peers: list[Peer]) -> Contest:
    return Contest(f"reading {kind}, {path.stat().st_size / 1e6:.0f} MB",
                   Driver("reader", {}).side(1, path), peers, SAME_NUMBERS, rounds=5,
                   on_all_cores="psdlab shares out the lines")


def read_csv() -> Iterator[Contest]:
    path = csv_file(200_000)

    def by_pandas(engine: str) -> Any:
        import pandas
        return pandas.read_csv(path, header=None, engine=engine).iloc[:, :-1].to_numpy()

    def by_arrow(threads: int) -> Timing:
        importlib.import_module("pyarrow").set_cpu_count(threads)
        return call(lambda: by_pandas("pyarrow"))(threads)

    yield contest("CSV", path, [
        Peer("pandas", "read_csv", call(lambda: by_pandas("c")), 2),
        Peer("pandas pyarrow.csv", "read_csv, PyArrow", by_arrow, 2),
        Peer("numpy", "loadtxt", call(lambda: np.loadtxt(path, delimiter=",")[:, :-1]), 2)])


def read_libsvm() -> Iterator[Contest]:
    from sklearn.datasets import dump_svmlight_file, load_svmlight_file

    path, (rows, arrays) = new_folder() / "rows.libsvm", sparse_rows(40_000, 50_000, 75)
    rows.data = rows.data.round(6)
    dump_svmlight_file(rows, arrays["labels"], str(path), zero_based=False)
    read = call(lambda: load_svmlight_file(str(path), zero_based=False)[0])
    yield contest("LIBSVM text", path, [Peer("sklearn", "load_svmlight_file", read, 1.5)])


JOBS = [read_csv, read_libsvm]
