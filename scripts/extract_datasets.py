#!/usr/bin/env python3
"""Remakes the small data sets in configs/datasets/ from two Debian packages.

    apt-get download python3-sklearn weka
    for package in *.deb; do dpkg-deb -x "$package" unpacked; done
    scripts/extract_datasets.py unpacked
"""

import argparse
import gzip
import itertools
from pathlib import Path

Row = list[str]
Table = list[Row]  # the header, then the rows; the label is last

SKLEARN = "usr/lib/python3/dist-packages/sklearn/datasets/data"
WEKA = "usr/share/doc/weka/examples"

WINE_COLUMNS = """alcohol malic_acid ash alcalinity_of_ash magnesium total_phenols flavanoids
    nonflavanoid_phenols proanthocyanins color_intensity hue od280_od315 proline""".split()
NUCLEUS_MEASURES = """radius texture perimeter area smoothness compactness concavity
    concave_points symmetry fractal_dimension""".split()


def split(line: str) -> Row:
    return [field.strip() for field in line.split(",")]


def from_sklearn(path: Path, columns: Row, classes: Row) -> Table:
    """The first line holds the shape, and the labels are indices into the classes."""
    rows = map(split, path.read_text().splitlines()[1:])
    return [columns + ["class"]] + [row[:-1] + [classes[int(row[-1])]] for row in rows]


def digits(path: Path) -> Table:
    header = [f"pixel_{row}_{column}" for row in range(8) for column in range(8)] + ["class"]
    return [header] + [split(line) for line in gzip.decompress(path.read_bytes()).decode().split()]


def read_arff(path: Path) -> tuple[dict[str, Row], Table]:
    """Each attribute's declared values, and the rows."""
    attributes: dict[str, Row] = {}
    rows = []
    for line in map(str.strip, path.read_text().splitlines()):
        if line.lower().startswith("@attribute"):
            _, name, values = line.split(maxsplit=2)
            attributes[name] = split(values.strip("{}"))
        elif line and line[0] not in "%@":
            rows.append(split(line))
    return attributes, rows


def from_weka(path: Path) -> Table:
    attributes, rows = read_arff(path)
    return [list(attributes)] + rows


def soybean(path: Path) -> Table:
    """Complete, distinct rows, with each attribute coded by its declared order."""
    attributes, rows = read_arff(path)
    distinct = dict.fromkeys(tuple(row) for row in rows if "?" not in row)
    return [list(attributes)] + [
        [str(values.index(value)) for values, value in zip(attributes.values(), row[:-1])]
        + [row[-1]]
        for row in distinct
    ]


def balance_scale() -> Table:
    table = [["left_weight", "left_distance", "right_weight", "right_distance", "class"]]
    for row in itertools.product(range(1, 6), repeat=4):
        left, right = row[0] * row[1], row[2] * row[3]
        side = "B" if left == right else "L" if left > right else "R"
        table.append([*map(str, row), side])
    return table


def all_tables(root: Path) -> dict[str, Table]:
    sklearn, weka = root / SKLEARN, root / WEKA
    nuclei = [f"{kind}_{name}" for kind in ("mean", "error", "worst") for name in NUCLEUS_MEASURES]
    return {
        "wine.csv": from_sklearn(sklearn / "wine_data.csv", WINE_COLUMNS, ["1", "2", "3"]),
        "breast-cancer.csv": from_sklearn(
            sklearn / "breast_cancer.csv", nuclei, ["malignant", "benign"]
        ),
        "digits.csv.gz": digits(sklearn / "digits.csv.gz"),
        "iris.csv": from_weka(weka / "iris.arff"),
        "ionosphere.csv": from_weka(weka / "ionosphere.arff"),
        "soybean.csv": soybean(weka / "soybean.arff"),
        "balance-scale.csv": balance_scale(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("root", type=Path, help="where both packages are unpacked, or /")
    parser.add_argument(
        "--out", type=Path, default=Path(__file__).resolve().parents[1] / "configs/datasets"
    )
    arguments = parser.parse_args()
    for name, table in all_tables(arguments.root).items():
        text = "".join(",".join(row) + "\n" for row in table).encode()
        # Without a time stamp, the same rows always give the same bytes.
        content = gzip.compress(text, mtime=0) if name.endswith(".gz") else text
        (arguments.out / name).write_bytes(content)


if __name__ == "__main__":
    main()
