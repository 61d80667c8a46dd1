"""Seeded data sets of awkward shapes, as arrays and as files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from sides import Array, new_folder

ENTRIES_PER_ROW = 40  # of sparse rows
MOST_TEST_ROWS = 2000


@dataclass
class Shape:
    name: str
    rows: int
    dim: int
    classes: int
    sparse: bool = False
    ranks: tuple[int, ...] = (0,)  # 0 is the method's own choice


SHAPES = [Shape("tiny", 12, 3, 2), Shape("tall", 200_000, 10, 5), Shape("wide", 300, 15_000, 3),
          Shape("sparse", 10_000, 50_000, 5, sparse=True), Shape("classes", 4000, 30, 500),
          Shape("middling", 2000, 100, 10, ranks=(1, 7, 8, 32, 33, 100))]


class Rows:
    """Overlapping classes, on correlated features or on words. The test rows come last."""

    def __init__(self, shape: Shape) -> None:
        self.shape, self.folder = shape, new_folder()
        self.random = np.random.default_rng(1)
        count = shape.rows + min(shape.rows, MOST_TEST_ROWS)
        self.classes = (np.arange(count) % shape.classes).astype(np.uint32)
        truth = self.random.normal(size=(shape.dim, 3))
        if shape.sparse:
            self.columns, self.values = self.words(count)
            embedded = np.einsum("ij,ijk->ik", self.values, truth[self.columns])
        else:
            self.values = self.features(count)
            embedded = self.values @ truth / np.sqrt(shape.dim)
        self.targets = (embedded ** 2).sum(1) * self.random.normal(1, 0.1, count)

    def features(self, count: int) -> Array:
        normal, dim = self.random.normal, self.shape.dim
        hidden = min(dim, 40)
        signal = normal(size=(self.shape.classes, hidden))[self.classes]
        signal *= np.sqrt(2 * np.log(self.shape.classes) / hidden)
        mixing = normal(size=(hidden, dim)) / np.sqrt(1 + np.arange(hidden))[:, None]
        rows = (signal + normal(size=(count, hidden))) @ mixing + 0.5 * normal(size=(count, dim))
        return np.asarray(rows / rows.std(0))

    def words(self, count: int) -> tuple[Array, Array]:
        """A word from each band of columns, with a long tail; a fifth are their class's own."""
        size, band = (count, ENTRIES_PER_ROW), self.shape.dim // ENTRIES_PER_ROW
        places = (band ** self.random.random(size)).astype(int)
        places += 7 * (1 + self.classes[:, None]) * (self.random.random(size) < 0.2)
        columns = places % band + band * np.arange(ENTRIES_PER_ROW)
        return columns.astype(np.uint32), self.random.uniform(0.05, 0.25, size)

    def write(self, name: str, labels: Array, part: slice) -> Path:
        table, line = self.values, ",".join(["%.5g"] * self.shape.dim)
        line += ",class%d" if labels is self.classes else ",%.5g"
        if self.shape.sparse:
            table = np.dstack([self.columns + 1, self.values]).reshape(len(labels), -1)
            line = "%.5g" + " %d:%.3g" * ENTRIES_PER_ROW
        columns = [labels, table] if self.shape.sparse else [table, labels]
        np.savetxt(self.folder / name, np.column_stack(columns)[part], fmt=line)
        return self.folder / name

    @cached_property
    def class_file(self) -> Path:
        return self.write("train", self.classes, slice(self.shape.rows))

    @cached_property
    def test_file(self) -> Path:
        return self.write("test", self.classes, slice(self.shape.rows, None))

    @cached_property
    def target_file(self) -> Path:
        return self.write("targets", self.targets, slice(self.shape.rows))

    def arrays(self) -> dict[str, Array]:
        """What library.c reads, with as many pairs as a config draws."""
        count = self.shape.rows
        first = self.random.integers(count, size=np.clip(10 * count, 2000, 200_000))
        second = (first + self.random.integers(1, count, size=len(first))) % count
        alike = self.classes[first] == self.classes[second]
        arrays = {"values": self.values[:count], "classes": self.classes[:count],
                  "targets": self.targets[:count], "dim": np.array([self.shape.dim], np.uintp),
                  "pairs": np.column_stack([first, second]).astype(np.uint32),
                  "relations": np.where(alike, 1, -1).astype(np.int8)}
        if self.shape.sparse:
            arrays["columns"] = self.columns[:count]
            arrays["starts"] = ENTRIES_PER_ROW * np.arange(count + 1, dtype=np.uintp)
        return arrays
