"""Whole commands beside whole scripts: starting, reading, working and writing.

`predict` and `run` use models that both sides have, so that they do the same work."""

import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Iterator

import numpy as np

from data_files import csv_file, find_file
from harness import Contest, Peer, Quality
from sides import PROGRAM, Side, command, new_folder

RANK, REPEATS = 32, 3
psdlab = partial(command, PROGRAM)
script = partial(command, sys.executable, Path(__file__).with_name("peer_commands.py"))


def scored_by(scorer: Side, side: Side) -> Side:
    """The result is what a second command prints afterwards, off the clock."""
    return lambda threads: replace(side(threads), result=scorer(threads).result)


def accuracy_on(data: Path, margin: float, name: str = "5-NN accuracy (%)") -> Quality:
    truth = np.loadtxt(data, delimiter=",", usecols=-1)
    return Quality(name,
                   lambda printed: 100 * float(np.mean(np.array(printed.split(), float) == truth)),
                   lambda ours, peer: ours >= peer - margin)


def info_command() -> Iterator[Contest]:
    data = csv_file(200_000)
    yield Contest("psdlab info, 200,000 x 54", psdlab("info", data),
                  [Peer("pandas", "script", script("info", data), 1)],
                  Quality("the rows found", lambda text: int(re.findall(r"rows +(\d+)", text)[0]),
                          lambda ours, peer: ours == peer), rounds=3,
                  on_all_cores="psdlab shares out the lines")


def fit_command() -> Iterator[Contest]:
    train, test = find_file("usps-train.csv.gz"), find_file("usps-test.csv.gz")
    ours, theirs = new_folder() / "model", new_folder() / "model"
    by_nca = scored_by(script("predict", theirs, test), script("fit", train, theirs, "nca", RANK))
    yield Contest(
        f"psdlab fit, USPS at rank {RANK}",
        scored_by(psdlab("predict", ours, test), psdlab("fit", train, "-o", ours, "--rank", RANK)),
        [Peer("sklearn pandas", "script, NCA", by_nca, 30)], accuracy_on(test, margin=0),
        rounds=1, on_all_cores="psdlab shares out each step", most_megabytes=200)


def linear_command() -> Iterator[Contest]:
    train, test = csv_file(150_000), csv_file(50_000, skipped=150_000)
    ours, theirs = new_folder() / "model", new_folder() / "model"
    by_script = scored_by(script("predict", theirs, test), script("fit_linear", train, theirs))
    yield Contest(
        "psdlab fit --method sgd, 150,000 x 54",
        scored_by(psdlab("predict", ours, test),
                  psdlab("fit", train, "-o", ours, "--method", "sgd")),
        [Peer("sklearn pandas", "script, two epochs", by_script, 2)],
        accuracy_on(test, margin=0.1, name="accuracy (%)"),
        rounds=3, on_all_cores="psdlab shares out the lines")


def predict_command() -> Iterator[Contest]:
    """The sides break ties and round differently, which the margin allows for."""
    train, test = csv_file(30_000), csv_file(50_000, skipped=30_000)
    ours, theirs = new_folder() / "model", new_folder() / "model"
    psdlab("fit", train, "-o", ours, "--method", "pca", "--rank", RANK, "--set", "vote=majority",
           "--set", "scale=standard")(1)
    script("fit", train, theirs, "pca", RANK)(1)
    yield Contest("psdlab predict, 50,000 x 30,000", psdlab("predict", ours, test),
                  [Peer("sklearn pandas", "script", script("predict", theirs, test), 2)],
                  accuracy_on(test, margin=0.1), rounds=1,
                  on_all_cores="psdlab shares out the queries")


def run_command() -> Iterator[Contest]:
    """The sides draw different folds, which the margin allows for."""
    data, folder = csv_file(30_000), new_folder()
    config, database = folder / "bench.ini", folder / "bench.db"
    config.write_text(f"[experiment]\nname = bench\nkind = metric\nrepeats = {REPEATS}\n"
                      f"[data]\nsource = {data}\nscale = standard\n[method euclidean]\n")
    error = psdlab("query", "SELECT mean FROM summary WHERE metric = 'error'", "--db", database,
                   "--format", "csv")
    yield Contest(
        f"psdlab run, {REPEATS} x 2 folds of 30,000 x 54",
        scored_by(error, psdlab("run", config, "--db", database, "--force")),
        [Peer("sklearn pandas", "script", script("run", data, REPEATS), 2)],
        Quality("5-NN accuracy (%)", lambda printed: 100 - 100 * float(printed.split()[-1]),
                lambda ours, peer: ours >= peer - 1),
        rounds=1, on_all_cores="psdlab has a worker for each core")


JOBS = [info_command, fit_command, linear_command, predict_command, run_command]
