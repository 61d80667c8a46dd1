"""The files that jobs read."""

import os
from functools import cache
from pathlib import Path

import numpy as np

from harness import MissingData
from sgd_jobs import dense_rows
from sides import new_folder


def find_file(name: str, advice: str = "run `make data`", *more_folders: str) -> Path:
    """Looks where psdlab does."""
    cache_folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "psdlab"
    listed = os.environ.get("PSDLAB_DATA", "").split(":")
    for folder in [*listed, str(cache_folder), *more_folders]:
        if folder and Path(folder, name).exists():
            return Path(folder, name).resolve()
    raise MissingData(f"{name} is not installed; {advice}, or put its folder in PSDLAB_DATA")


@cache
def csv_file(count: int, skipped: int = 0) -> Path:
    """Part of one synthetic set: 54 features and a label, without a header."""
    path, (rows, arrays) = new_folder() / "rows.csv", dense_rows(200_000, 54)
    table = np.column_stack([rows, arrays["labels"]])
    np.savetxt(path, table[skipped:skipped + count], fmt="%.6g", delimiter=",")
    return path
