"""Times every method with its defaults, through each interface, on data of awkward shapes.

`make bench JOBS_WANTED=shapes` does them all and writes results/shapes.csv. More words pick cells:
"shapes wide tall fit" is `psdlab fit` on two shapes. Times are processor times."""

import os
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Callable, Iterator

import numpy as np

import output
from shape_data import SHAPES, Rows
from sides import KIB_IN_MB, PROGRAM, Driver, children_seconds, new_folder

MOST_SECONDS = 15  # for each process
MOST_BYTES = 8 << 30
LIBRARY_RANK = 32  # the library has no default
FULL_RANK = "affine-invariant", "log-euclidean"
RIEMANNIAN = "flat", "polar"
METHODS = {"metric": ("auto", "euclidean", "pca", "oja", *RIEMANNIAN, *FULL_RANK, "itml", "lego",
                      "pola", "lmnn"),
           "kernel": ("kpca", *RIEMANNIAN, "logdet-kl", "ksr", "mvu"),
           "regression": (*RIEMANNIAN, *FULL_RANK), "sgd": ("sgd",)}
MAIN_METRIC = {"metric": "error", "kernel": "error", "regression": "test_mse", "sgd": "excess"}
INTERFACES = "run", "fit", "predict", "transform", "compare", "library"


@dataclass
class Cell:
    shape: str
    rank: int
    kind: str
    method: str
    interface: str
    seconds: float = 0
    megabytes: float = 0
    score: str = ""  # the kind's main metric; for regression, over the targets' variance
    outcome: str = "ok"

    def measure(self, folder: Path, *words: object) -> str:
        """Runs a program within the limits, and returns its messages."""
        limited = ["time", "-qf", "%M", "-o", "peak", "prlimit", f"--as={MOST_BYTES}", "--core=0",
                   f"--cpu={MOST_SECONDS}:{MOST_SECONDS + 1}", *words]
        started = children_seconds()
        done = subprocess.run(list(map(str, limited)), cwd=folder, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
                              env={**os.environ, "OPENBLAS_NUM_THREADS": "1"})
        self.seconds = round(children_seconds() - started, 3)
        self.megabytes = round(int((folder / "peak").read_text()) * KIB_IN_MB)
        if done.returncode == 128 + signal.SIGXCPU or f"signal {signal.SIGXCPU:d} " in done.stderr:
            self.outcome = "out of time"
        elif done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2]
            self.outcome = f"{'refused' if done.returncode == 2 else 'failed'}: {cause}"
        return done.stderr


def rank_option(cell: Cell) -> list[object]:
    return ["--rank", cell.rank] if cell.rank else []


def run_config(cell: Cell, rows: Rows, folder: Path) -> None:
    source = rows.target_file if cell.kind == "regression" else rows.class_file
    (folder / "cell.ini").write_text(
        f"[experiment]\nkind = {cell.kind}\nrepeats = 1\n[data]\nsource = {source}\n"
        + f"positive = {0 if rows.shape.sparse else 'class0'}\n" * (cell.kind == "sgd")
        + f"[method {cell.method}]\n" + f"rank = {cell.rank}\n" * (cell.rank > 0))
    cell.measure(folder, PROGRAM, "run", "cell.ini", "-j1")
    if cell.outcome == "ok":
        unit = rows.targets.var() if cell.kind == "regression" else 1
        cell.outcome, cell.score = subprocess.check_output(
            [PROGRAM, "query", "--format=csv", f"SELECT status, round(value / {unit}, 4) "
             f"FROM results WHERE metric = '{MAIN_METRIC[cell.kind]}'"],
            cwd=folder, text=True).splitlines()[1].split(",")


def fit(cell: Cell, rows: Rows, folder: Path) -> None:
    cell.measure(folder, PROGRAM, "fit", rows.class_file, "-o", "model", "--method", cell.method,
                 *rank_option(cell))


def apply_model(cell: Cell, rows: Rows, folder: Path) -> None:
    messages = cell.measure(folder, PROGRAM, cell.interface, "model", rows.test_file)
    for percent in re.findall(r"accuracy\D*([\d.]+)%", messages):
        cell.score = f"{1 - float(percent) / 100:.4f}"


def compare(cell: Cell, rows: Rows, folder: Path) -> None:
    cell.measure(folder, PROGRAM, "compare", rows.class_file, "--repeats=1", *rank_option(cell))


def call_library(cell: Cell, rows: Rows, _: Path) -> None:
    driver, dim = Driver("library", rows.arrays()), rows.shape.dim
    usual = dim if cell.method in FULL_RANK else min(dim, LIBRARY_RANK) * (cell.method != "auto")
    cell.measure(driver.folder, driver.program, cell.kind, cell.method, cell.rank or usual)
    if cell.outcome == "ok" and np.fromfile(driver.folder / "result")[0]:
        cell.outcome = "diverged"


ACTIONS: dict[str, Callable[[Cell, Rows, Path], None]] = dict(zip(
    INTERFACES, [run_config, fit, apply_model, apply_model, compare, call_library]))


def interfaces(rows: Rows, kind: str, method: str) -> Iterator[str]:
    shape = rows.shape
    yield "run"
    if kind in ("metric", "sgd"):
        yield from ("fit", "predict", "transform")
    # The library refuses nothing for its size, and only these two take sparse rows.
    side = shape.rows if kind == "kernel" else shape.dim * (method in FULL_RANK)
    if (method in ("auto", "pca") if shape.sparse else
            method not in ("euclidean", "sgd") and side <= 5000):
        yield "library"


def plan(rows: Rows) -> Iterator[Cell]:
    shape = rows.shape
    for kind, methods in METHODS.items():
        for method in methods:
            has_rank = method not in (*FULL_RANK, "euclidean", "sgd")
            for rank in shape.ranks if has_rank else (0,):
                for interface in interfaces(rows, kind, method):
                    yield Cell(shape.name, rank, kind, method, interface)
    yield Cell(shape.name, 0, "metric", "usual", "compare")


def survey(rows: Rows, picks: Callable[[Cell], bool]) -> Iterator[Cell]:
    folder = new_folder()
    for cell in plan(rows):
        if not picks(cell):
            continue
        if ACTIONS[cell.interface] is not apply_model:
            shutil.rmtree(folder)
            folder.mkdir()
        if ACTIONS[cell.interface] is not apply_model or (folder / "model").exists():
            ACTIONS[cell.interface](cell, rows, folder)
            print("{:<9}{:>4} {:<11}{:<17}{:<10}{:>7.2f} s{:>6} MB {:>8}  {}".format(
                *asdict(cell).values()), flush=True)
            yield cell


def main(words: list[str]) -> int:
    choices = {"shape": {shape.name for shape in SHAPES}, "kind": set(METHODS) - {"sgd"},
               "method": set().union(*METHODS.values()), "interface": set(INTERFACES)}
    known = set().union(*choices.values())
    for word in set(words) - known:
        print(f"unknown word '{word}'; shapes takes {' '.join(sorted(known))}", file=sys.stderr)
        return 2
    wanted = {field: names & set(words) for field, names in choices.items() if names & set(words)}

    if wanted.get("interface", set()) & {"predict", "transform"}:
        wanted["interface"].add("fit")

    def picks(cell: Cell) -> bool:
        return all(getattr(cell, field) in names for field, names in wanted.items())

    cells = [cell for shape in SHAPES if shape.name in wanted.get("shape", choices["shape"])
             for cell in survey(Rows(shape), picks)]
    if cells:
        output.write_table(cells, "shapes.csv")
    return 0
