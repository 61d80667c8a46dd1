"""A run's results are its own, stay in sight, and can be compared."""

import json
import math
import shlex
import shutil
import statistics
import time

import pytest

from conftest import ON_FILES, PROGRAM, REGRESSION, ROOT, SWEEP

TWO_SETS = """
[experiment]
name = study
kind = metric
repeats = 4
[data]
source = iris, wine
[method euclidean]
[figure error]
x = dataset
[claim low]
text = Words.
only = dataset=wine
below = 0.3
"""
WAITING = """
import os, shutil, sys, time
open(os.environ["SIGNS"] + "/started", "w")
while not os.path.exists(os.environ["SIGNS"] + "/go"):
    time.sleep(0.01)
shutil.copy(sys.argv[1] + "/start.csv", sys.argv[1] + "/factor.csv")
"""


def query(lab, sql, *options):
    return [tuple(row.values())
            for row in json.loads(lab.call("query", sql, "--format", "json", *options).stdout)]


def test_a_run_shows_its_own_plan_whatever_else_is_writing(lab):
    signs = lab.folder / "site-packages"  # so that its files are not the method's
    signs.mkdir()
    lab.env["SIGNS"] = str(signs)
    lab.write("study/wait.py", WAITING)
    lab.write("study/c.ini", TWO_SETS.replace("iris, wine", "wine").replace("0.3", "0.9")
              + "[method slow]\ncommand = python3 wait.py\n")
    long = lab.start("run", "study/c.ini")
    deadline = time.time() + 60
    while not (signs / "started").exists() and time.time() < deadline:
        time.sleep(0.01)
    short = lab.call("run", "study/c.ini", "--set", "data.source=iris", "--only",
                     "method=euclidean").stdout
    (signs / "go").touch()
    out, err = long.communicate(timeout=120)
    assert long.returncode == 0, err
    assert "wine" in out and "iris" not in out and "1 reproduced" in out
    assert "iris" in short and "0 reproduced" in short
    assert query(lab, "SELECT verdict FROM claims", "--run", "1") == [("reproduced",)]
    assert query(lab, "SELECT verdict FROM claims") == [("not run",)]


@pytest.fixture
def with_large_set(lab):
    """A program whose catalogue has the set `large`, which is installed."""
    lab.program = shutil.copy(PROGRAM, lab.folder)
    datasets = shutil.copytree(ROOT / "configs/datasets", lab.folder / "configs/datasets")
    with (datasets / "catalogue.ini").open("a") as catalogue:
        catalogue.write("\n[set large]\nabout = x\ncredit = x\nsource = x\nfile = large.csv\n"
                        "rows = 150\nfeatures = 4\n")
    lab.write("sets/large.csv", (datasets / "iris.csv").read_text().replace("5.1", "5.2"))
    lab.env["PSDLAB_DATA"] = str(lab.folder / "sets")
    return lab


def test_finished_results_stay_in_sight_when_their_data_is_absent(with_large_set):
    lab, config = with_large_set, TWO_SETS.replace("wine", "large")
    lab.run(config)
    figure = lab.folder / "results/figures/study-error.csv"
    views, drawn = lab.views(), figure.read_text()
    lab.env["PSDLAB_DATA"] = ""
    for _ in range(2):
        said = lab.run(config).stderr
        assert "only its finished trials are shown" in said and "out of sight" not in said
        assert (lab.views(), figure.read_text()) == (views, drawn)
    lab.run(config + "[method pca]\n", "--force")
    assert lab.rows("SELECT dataset, method, status, count(*) FROM planned GROUP BY 1, 2, 3") == [
        ("iris", "euclidean", "ok", 4), ("iris", "pca", "ok", 4),
        ("large", "euclidean", "ok", 4), ("large", "pca", "pending", 4)]
    assert lab.one("SELECT verdict FROM claims") == "not run"
    assert "skipped" in lab.run(config, "--set", "experiment.seed=2").stderr
    assert lab.rows("SELECT DISTINCT dataset FROM planned") == [("iris",)]


def test_a_shard_without_a_set_leaves_its_finished_results_in_sight(with_large_set):
    lab, config = with_large_set, TWO_SETS.replace("wine", "large")
    lab.run(config)
    views = lab.views()
    lab.env["PSDLAB_DATA"] = ""
    for shard in "12":
        lab.run(config, "--shard", f"{shard}/2", "--db", f"{shard}.db")
    for shard in "121":
        assert "out of sight" not in lab.call("merge", f"{shard}.db").stderr
        assert lab.views() == views
    assert lab.one("SELECT count(*) FROM listed_runs") == 2


def test_a_merge_says_what_it_puts_out_of_sight(lab):
    lab.run(TWO_SETS)
    for _ in range(2):
        lab.run(TWO_SETS, "--set", "data.source=iris", "--shard", "1/1", "--db", "shard.db")
    said = lab.call("merge", "shard.db").stderr
    assert "run 2 takes the place of run 1" in said
    assert "4 finished trials, with all of wine" in said


def test_a_run_says_what_it_puts_out_of_sight_and_how_to_get_it_back(lab):
    assert "out of sight" not in lab.run(TWO_SETS, "--db", "my lab.db").stderr
    figure = lab.folder / "figures/study-error.csv"
    views, drawn = lab.views(db="my lab.db"), figure.read_text()
    said = lab.run(TWO_SETS, "--db", "my lab.db", "--set", "data.source=iris").stderr
    assert "run 2 takes the place of run 1" in said
    assert "4 finished trials, with all of wine" in said
    assert lab.views(db="my lab.db") != views
    commands = [shlex.split(line.split("psdlab ")[1]) for line in said.splitlines()[-3:]]
    assert [lab.call(*command).args[0] for command in commands] == ["report", "diff", "runs"]
    assert (lab.views(db="my lab.db"), figure.read_text()) == (views, drawn)


def test_a_tag_or_a_number_picks_a_run(lab):
    lab.write("other.ini", SWEEP)
    lab.run(TWO_SETS, "other.ini", "--tag", "base")
    lab.run(TWO_SETS, "--set", "low.below=0", "--set", "data.source=wine", "--tag", "strict")
    sets = "SELECT DISTINCT dataset FROM summary ORDER BY 1"
    assert query(lab, sets, "--run", "base") == [("iris",), ("synthetic",), ("wine",)]
    assert query(lab, sets, "--run", "1") == [("iris",), ("wine",)]
    assert query(lab, sets, "--run", "strict") == [("wine",)]
    lab.call("claims", "--strict", status=1)
    lab.call("claims", "--strict", "--run", "1")
    lab.call("report", "--run", "1", "--out", "old")
    page = (lab.folder / "old/index.html").read_text()
    assert "iris" in page and "synthetic" not in page and "experiment-small" not in page
    assert lab.rows("SELECT run, tag, count(DISTINCT trial) FROM all_results GROUP BY run") == [
        (1, "base", 8), (2, "base", 12), (3, "strict", 4)]
    assert "--tag strict" in lab.call("runs").stdout
    assert "has no run 'nope'" in lab.call("claims", "--run", "nope", status=2).stderr
    for bad in "12", "", "a b", "x\n":
        assert "--tag" in lab.run(TWO_SETS, "--tag", bad, status=2).stderr


def test_a_tag_goes_with_its_shards(lab):
    for shard in "12":
        lab.run(SWEEP, "--shard", f"{shard}/2", "--db", f"{shard}.db", "--tag", "wide")
    lab.call("merge", "1.db", "2.db")
    assert query(lab, "SELECT count(DISTINCT trial) FROM results", "--run", "wide") == [(12,)]


def rows_of(out, metric):
    return [line for line in out.splitlines() if f"  {metric}  " in line]


def test_diff_pairs_the_settings_that_an_edit_changed(lab):
    config = REGRESSION + ("[method flat]\n[method polar]\nlambda = 0.3, 0.6\ntol = 1e-6\n"
                           "[claim close]\ntext = Words.\nthis = method=polar\nbelow = 1\n")
    lab.run(config, "--tag", "tight")
    lab.run(config.replace("1e-6", "0.5").replace("0.3, 0.6", "0.6, 0.9"), "--tag", "loose")
    out = lab.call("diff", "tight", "loose").stdout
    assert "    -tol = 1e-6\n" in out and "    +tol = 0.5\n" in out
    assert "Scripts: the same\nData: the same\nProgram: the same\n" in out
    assert "2 in both runs, 1 in the first alone and 1 in the second alone. 1 share" in out
    values = ("SELECT value FROM all_results WHERE tag = ? AND metric = 'test_mse'"
              " AND params ->> 'lambda' = 0.6 ORDER BY repeat")
    gaps = [b - a for (a,), (b,) in zip(lab.rows(values, "tight"), lab.rows(values, "loose"))]
    [row] = rows_of(out, "test_mse")
    assert row.startswith("synthetic, polar, lambda=0.6")
    pairs, _, _, change, low, high = (float(word.strip("[],")) for word in row.split()[4:10])
    mean, half = statistics.mean(gaps), 4.30265273 * statistics.stdev(gaps) / math.sqrt(3)
    assert (pairs, change) == (3, pytest.approx(mean, rel=1e-3))
    assert min(mean - low, high - mean) == pytest.approx(half, rel=0.02)
    assert "Verdicts: 1 moved" in out and "close  reproduced, " in out
    assert "Verdicts: 0 moved" in lab.call("diff", "1", "1").stdout


def test_diff_shows_changed_scripts_data_and_options(lab):
    lab.write_files(".")
    lab.run(ON_FILES)
    lab.write("helper.py", "ANSWER = 'factor' + '.csv'")
    rows = (lab.folder / "mine.csv").read_text().splitlines(keepends=True)
    lab.write("mine.csv", "".join(rows[:-3]))
    lab.run(ON_FILES, "--set", "flat.tol=1e-3")
    out = lab.call("diff", "1", "2").stdout
    assert "helper.py:" in out and "+ANSWER = 'factor' + '.csv'" in out and "mine.py" not in out
    assert "mine has other content" in out and "Options after:  --set flat.tol=1e-3" in out
    assert all(row.count("[") == 2 for row in rows_of(out, "error")) and rows_of(out, "error")


def test_diff_names_the_repeats_that_it_cannot_pair(lab):
    config = REGRESSION + "[method flat]\nsolver = online\nc = 0.1\n"
    lab.run(config)
    lab.run(config, "--set", "flat.c=1e30")
    assert "0 of 3 trials diverged or failed before, and 3 of 3 after" in lab.call(
        "diff", "1", "2").stdout
