import json
import os
import sqlite3
import subprocess
import textwrap
from contextlib import closing
from pathlib import Path

import pytest

os.environ["PSDLAB_OFFLINE"] = "1"

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / os.environ.get("PSDLAB", "build/psdlab"))

REGRESSION = """
[experiment]
name = small
kind = regression
repeats = 3
[data]
dim = 6
rank = 2
train = 120
test = 80
"""

FITS = """
[experiment]
kind = regression
repeats = 20
[data]
dim = 6
rank = 3
train = 200
test = 200
[score]
curve = all
[method good]
use = flat
solver = batch
[method none]
use = flat
solver = batch
max_iterations = 0
"""

SWEEP = REGRESSION + """
[method flat]
solver = batch, online
[method polar]
lambda = 0.3, 0.6
[figure error]
x = lambda
only = method=polar
[claim learns]
text = Polar gets close.
this = method=polar
below = 100
"""

ON_FILES = """
[experiment]
name = files
kind = metric
repeats = 4
[data]
source = mine.csv
[method flat]
[method mine]
command = python3 mine.py
"""

SCRIPT = """
import shutil, sys
import helper
shutil.copy(sys.argv[1] + "/start.csv", sys.argv[1] + "/" + helper.ANSWER)
"""


class Lab:
    """The program, in a folder of its own, with no large data set in sight."""

    def __init__(self, folder):
        self.folder = folder
        self.program = PROGRAM
        self.env = dict(os.environ, PSDLAB_DATA="", XDG_CACHE_HOME=str(folder / "cache"))

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"))
        return path

    def write_files(self, folder):
        """Those of ON_FILES, with a module that it does not declare."""
        self.write(f"{folder}/mine.csv", (ROOT / "configs/datasets/iris.csv").read_text())
        self.write(f"{folder}/mine.py", SCRIPT)
        self.write(f"{folder}/helper.py", "ANSWER = 'factor.csv'")

    def start(self, *arguments, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen([self.program, *map(str, arguments)], cwd=self.folder,
                                env=self.env, text=True, **options)

    def call(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=600)
        assert process.returncode == status, err
        assert "Sanitizer" not in err and "runtime error" not in err, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def run(self, config, *arguments, **options):
        self.write("config.ini", config)
        return self.call("run", "config.ini", *arguments, **options)

    def methods(self, kind):
        """The built-in ones of a kind."""
        rows = [line.split() for line in self.call("list").stdout.split("\n\n")[1].splitlines()]
        return [row[0] for row in rows if kind in row[1].split("|") and row[0] != "outside"]

    def rows(self, sql, *values, db="results/results.db"):
        with closing(sqlite3.connect(f"file:{self.folder / db}?mode=ro", uri=True)) as connection:
            return connection.execute(sql, values).fetchall()

    def one(self, sql, *values, **options):
        [(value,)] = self.rows(sql, *values, **options)
        return value

    def means(self, metric, *keys, **options):
        """{(method, the keys' values...): mean}"""
        rows = self.rows("SELECT dataset, method, params, mean FROM summary WHERE metric = ?"
                         " AND experiment = (SELECT experiment FROM runs ORDER BY id DESC)",
                         metric, **options)
        found = {}
        for dataset, method, params, mean in rows:
            named = {"dataset": dataset, **json.loads(params)}
            label = (method, *(named.get(key) for key in keys)) if keys else method
            assert label not in found
            found[label] = mean
        return found

    def untimed(self, **options):
        """Every stored number but the times."""
        cell = "trial, dataset, method, params, repeat"
        return sorted(self.rows(
            f"SELECT {cell}, -1, metric, value FROM results"
            " WHERE metric NOT LIKE '%seconds' UNION ALL"
            f" SELECT {cell}, step, metric, value FROM curves", **options), key=repr)

    def views(self, **options):
        """The rows of each view, in their own order, without the times."""
        untimed = "WHERE metric NOT LIKE '%seconds'"
        queries = {"results": f"* FROM results {untimed}", "summary": f"* FROM summary {untimed}",
                   "curves": "trial, method, params, repeat, step, metric, value FROM curves",
                   "claims": "* FROM claims"}
        return {view: self.rows("SELECT " + sql, **options) for view, sql in queries.items()}


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path)


# Full-size experiments take minutes under the sanitizers, which smaller runs of the same code get.
full_size = pytest.mark.skipif("sanitized" in PROGRAM, reason="runs on the plain build")
