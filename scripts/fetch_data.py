#!/usr/bin/env python3
"""Downloads the catalogue's large data sets into the user's cache folder.

Each is converted to gzip'd CSV with the label last, or LIBSVM text, and checked against the
catalogue before it is written. A set that is in the cache or on PSDLAB_DATA is skipped.
"""

import argparse
import configparser
import gzip
import http.client
import math
import os
import subprocess
import sys
import urllib.request
from collections import Counter
from collections.abc import Callable
from pathlib import Path

CATALOGUE = Path(__file__).resolve().parents[1] / "configs/datasets/catalogue.ini"
TIMEOUT_SECONDS = 60

Entry = configparser.SectionProxy
Lines = list[list[str]]  # a file's lines, as fields
Rows = list[tuple[str, list[str]]]  # label, features


def label_first(files: list[Lines]) -> Rows:
    return [(line[0], line[1:]) for lines in files for line in lines]


def label_last(files: list[Lines]) -> Rows:
    return [(line[-1], line[:-1]) for lines in files for line in lines]


def labels_apart(files: list[Lines]) -> Rows:
    """Each file of features is followed by a file of their labels."""
    rows: Rows = []
    for features, labels in zip(files[::2], files[1::2]):
        if len(features) != len(labels):
            raise ValueError(f"{len(features)} rows have {len(labels)} labels")
        rows += [(label[0], row) for label, row in zip(labels, features)]
    return rows


LAYOUTS: dict[str, Callable[[list[Lines]], Rows]] = {
    "label-first": label_first,
    "label-last": label_last,
    "labels-apart": labels_apart,
    "libsvm": label_first,
}


def downloadable_sets(catalogue: Path) -> dict[str, Entry]:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(catalogue.read_text(encoding="utf-8").replace("\\\n", ""))
    return {name.removeprefix("set "): keys for name, keys in parser.items() if "download" in keys}


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "psdlab"


def find_installed(file: str) -> Path | None:
    """Looks where psdlab looks."""
    listed = [Path(folder) for folder in os.environ.get("PSDLAB_DATA", "").split(":") if folder]
    names = (file, file.removesuffix(".gz"))
    paths = (folder / name for folder in [*listed, cache_folder()] for name in names)
    return next((path for path in paths if path.is_file()), None)


def unpack(content: bytes) -> bytes:
    """gzip(1) also reads compress(1)'s .Z, which Python does not, and passes plain text on."""
    result = subprocess.run(["gzip", "-dcf"], input=content, capture_output=True, check=False)
    if result.returncode:
        raise ValueError(result.stderr.decode(errors="replace").strip())
    return result.stdout


def download(url: str) -> Lines:
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            text = unpack(response.read()).decode()
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ValueError(f"{url}: {error}") from error
    return [fields for line in text.splitlines() if (fields := line.replace(",", " ").split())]


def check_features(features: list[str], width: int, sparse: bool) -> None:
    values = features
    if sparse:
        pairs = [pair.partition(":") for pair in features]
        values = [value for _, _, value in pairs]
        if not all(1 <= int(index) <= width for index, _, _ in pairs):
            raise ValueError(f"a row has an index outside 1 to {width}")
    elif len(features) != width:
        raise ValueError(f"a row has {len(features)} features, not {width}")
    if not all(math.isfinite(float(value)) for value in values):
        raise ValueError("a row has a value that is not finite")


def verify(rows: Rows, entry: Entry, sparse: bool) -> None:
    if len(rows) != int(entry["rows"]):
        raise ValueError(f"it has {len(rows)} rows, not {entry['rows']}")
    for _, features in rows:
        check_features(features, int(entry["features"]), sparse)
    counts = Counter(label for label, _ in rows)
    for item in entry["class_counts"].split(","):
        label, count = item.strip().split(":")
        if counts[label] != int(count):
            raise ValueError(f"it has {counts[label]} rows of class '{label}', not {count}")


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def fetch(entry: Entry) -> Path:
    sparse = entry["layout"] == "libsvm"
    raw = LAYOUTS[entry["layout"]]([download(url) for url in entry["download"].split()])
    rows = [(f"{float(label):g}", features) for label, features in raw]
    verify(rows, entry, sparse)
    lines = (" ".join([label, *row]) if sparse else ",".join([*row, label]) for label, row in rows)
    text = "".join(line + "\n" for line in lines)
    path = cache_folder() / entry["file"]
    write_whole(path, gzip.compress(text.encode(), compresslevel=6, mtime=0))
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--catalogue", type=Path, default=CATALOGUE)
    failures = 0
    for name, entry in downloadable_sets(parser.parse_args().catalogue).items():
        try:
            installed = find_installed(entry["file"])
            outcome = f"already at {installed}" if installed else f"saved as {fetch(entry)}"
        except (OSError, ValueError) as error:
            outcome = f"FAILED: {error}"
            failures += 1
        print(f"{name}: {outcome}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
