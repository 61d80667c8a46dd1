"""Whose files are in a folder, which of them psdlab replaces, and which it leaves alone."""
import csv
import gzip
import os
import re
import shutil
import subprocess
import time
from urllib.parse import unquote

import pytest
from conftest import REGRESSION, ROOT, SWEEP

CONFIG = REGRESSION + "[method polar]\nlambda = 0.25, 0.5\n[figure error]\nx = lambda\n"
RENAMED = CONFIG.replace("figure error", "figure loss")
OTHER = CONFIG.replace("name = small", "name = other")
FIGURE_FILES = "csv gp pdf png svg".split()


def with_lambda(value):
    return CONFIG.replace("0.25, 0.5", f"{value}, 0.5")


def shown_lambda(folder):
    """The first x of the figure, on which the page, its files and the picture must agree."""
    page = (folder / "index.html").read_text()
    for link in re.findall(r'href="([^#"]+)"', page):
        assert (folder / unquote(link)).is_file()
    with open(folder / "figures/small-error.csv") as file:
        value = next(csv.DictReader(file))["x"]
    assert f"lambda = {value}, 0.5" in page
    assert f"| {value} |" in (folder / "figures/small-error.md").read_text()
    drawn = subprocess.check_output(["gnuplot", "-d", "-e", "piped = 'svg'", "small-error.gp"],
                                    cwd=folder / "figures")
    assert drawn == (folder / "figures/small-error.svg").read_bytes()
    return float(value)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def files_of(*stems):
    return sorted(f"{stem}.{extension}" for stem in stems for extension in FIGURE_FILES)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def forget_list(folder):
    """Version 0.2.0 wrote the same files, and no list of them."""
    (folder / ".psdlab-outputs").unlink()


@pytest.mark.parametrize("is_old", [False, True])
def test_a_second_database_gets_a_folder_of_its_own(lab, is_old):
    lab.run(CONFIG, "--db", "d/a.db")
    assert lab.call("report", "--db", "d/a.db").stdout == "d/index.html\n"
    if is_old:
        forget_list(lab.folder / "d")
    said = lab.run(with_lambda(0.125), "--db", "d/b.db").stderr
    assert "d/b.db-report/figures/small-error" in said
    assert lab.call("report", "--db", "d/b.db").stdout == "d/b.db-report/index.html\n"
    assert "report of d/a.db" in lab.call("report", "--db", "d/b.db", "--out", "d", status=2).stderr
    assert shown_lambda(lab.folder / "d") == 0.25
    assert shown_lambda(lab.folder / "d/b.db-report") == 0.125
    assert lab.call("report", "--db", "d/a.db").stdout == "d/index.html\n"


def test_old_figures_without_a_page_stay_with_the_default_database(lab):
    lab.run(CONFIG)
    forget_list(lab.folder / "results")
    assert "b.db-report/figures" in lab.run(with_lambda(0.125), "--db", "results/b.db").stderr
    assert lab.call("report").stdout == "results/index.html\n"


def test_a_database_without_figures_or_a_renamed_one_does_not_hold_the_folder(lab):
    lab.run(REGRESSION + "[method flat]\n", "--db", "results/plain.db")
    lab.run(CONFIG, "--db", "results/first.db")
    (lab.folder / "results/first.db").rename(lab.folder / "results/results.db")
    assert lab.call("report").stdout == "results/index.html\n"
    assert shown_lambda(lab.folder / "results") == 0.25


def test_a_folder_named_with_out_shows_the_last_database_alone(lab):
    lab.run(RENAMED, "--db", "a/r.db")
    lab.run(OTHER, "--db", "a/r.db")
    lab.run(with_lambda(0.125), "--db", "b/r.db")
    for database in "a/r.db", "b/r.db":
        lab.call("report", "--db", database, "--out", "site")
    assert shown_lambda(lab.folder / "site") == 0.125
    assert {path.stem for path in contents(lab.folder / "site")} == {
        ".psdlab-outputs", "index", "small", "small-error"}


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize("has_page", [False, True])
def test_a_renamed_figure_leaves_no_files_and_the_users_stay(lab, is_old, has_page):
    lab.run(OTHER)
    lab.run(CONFIG)
    if has_page:
        lab.call("report")
    if is_old:
        forget_list(lab.folder / "results")
    figures = lab.folder / "results/figures"
    shutil.copy(figures / "small-error.gp", figures / "small-mine.gp")
    (figures / "small-error.txt").write_text("notes")
    lab.run(RENAMED)
    tables = [f"{stem}.{extension}" for stem in ("other-error", "small-loss")
              for extension in ("md", "tex") if has_page]
    assert names(figures) == sorted(files_of("other-error", "small-loss") + tables
                                    + ["small-error.txt", "small-mine.gp"])
    assert (lab.folder / "results/index.html").exists() == has_page


def test_an_old_folder_whose_page_is_gone_gets_its_report_again(lab):
    lab.run(SWEEP)
    lab.call("report")
    results = lab.folder / "results"
    before = contents(results).keys()
    forget_list(results)
    (results / "index.html").unlink()
    lab.call("report")
    assert contents(results).keys() == before


def test_a_removed_figure_or_experiment_leaves_only_what_was_edited(lab):
    lab.run(OTHER)
    lab.run(CONFIG)
    lab.call("report")
    retouched = lab.write("results/figures/small-error.svg", "<svg>mine</svg>")
    lab.run(CONFIG.split("[figure")[0])
    lab.call("runs", "--delete", 1)
    assert contents(retouched.parent) == {retouched: b"<svg>mine</svg>"}
    assert names(lab.folder / "results/tables") == ["small.csv", "small.md", "small.tex"]
    assert "figures/" not in (lab.folder / "results/index.html").read_text()


@pytest.mark.parametrize("name, status", [
    ("figures/small-error.png", 1), ("figures/small-error.tex", 2), ("tables/small.csv", 2)])
def test_a_report_never_replaces_a_file_of_the_users(lab, name, status):
    lab.run(CONFIG)
    mine = lab.write(f"paper/{name}", "mine")
    assert f"{name} is not among" in lab.call("report", "--out", "paper", status=status).stderr
    assert mine.read_text() == "mine"
    mine.unlink()
    lab.call("report", "--out", "paper")
    assert shown_lambda(lab.folder / "paper") == 0.25


def test_the_page_follows_its_pictures(lab):
    results = lab.folder / "results"
    lab.run(OTHER)
    lab.run(CONFIG, "--tag", "before")
    lab.call("report")
    assert "results/index.html" in lab.run(with_lambda(0.125)).stderr
    assert shown_lambda(results) == 0.125
    lab.call("report", "--run", "before")
    assert shown_lambda(results) == 0.25
    assert set(files_of("other-error")) < set(names(results / "figures"))
    lab.run(with_lambda(0.375))
    assert shown_lambda(results) == 0.375
    lab.call("runs", "--restore", "before")
    assert shown_lambda(results) == 0.25


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_that_ends_during_a_report_waits_for_it(lab):
    lab.run(OTHER)
    lab.run(CONFIG)
    lab.call("report")
    (lab.folder / "results/figures/other-error.png").unlink()
    lab.write("slow/gnuplot", f"""
        #!/bin/sh
        touch {lab.folder}/drawing
        until [ -e {lab.folder}/go ]; do sleep 0.05; done
        exec {shutil.which("gnuplot")} "$@"
        """).chmod(0o755)
    lab.write("config.ini", with_lambda(0.125))
    lab.env["PATH"] = f"{lab.folder}/slow:{os.environ['PATH']}"
    processes = [lab.start("report")]
    lab.env["PATH"] = os.environ["PATH"]
    try:
        wait_until((lab.folder / "drawing").exists)
        assert not (lab.folder / "results/index.html").exists()
        before = contents(lab.folder / "results/figures")
        processes.append(lab.start("run", "config.ini"))
        assert any("mean ± sd" in line for line in processes[1].stdout)
        time.sleep(0.5)
        assert contents(lab.folder / "results/figures") == before
    finally:
        (lab.folder / "go").touch()
        for process in processes:
            process.communicate(timeout=120)
    assert [process.returncode for process in processes] == [0, 0]
    assert shown_lambda(lab.folder / "results") == 0.125


def compare(lab, data, *arguments):
    return lab.call("compare", data, "--methods=euclidean", "--repeats=1", *arguments).stderr


@pytest.mark.parametrize("outs", [("results", "results"), ("first", "second")])
def test_files_with_one_name_are_compared_as_two_experiments(lab, outs):
    for month, data, out in zip(("jan", "feb"), ("iris", "wine"), outs):
        lab.write(f"{month}/data.csv", (ROOT / f"configs/datasets/{data}.csv").read_text())
        compare(lab, f"{month}/data.csv", "--db", "results/r.db", "--out", out)
    sql = "SELECT experiment, trial, value FROM results WHERE metric = 'error' ORDER BY 1"
    both = lab.rows(sql, db="results/r.db")
    assert [row[0] for row in both] == ["compare-data", "compare-data-2"]
    assert "jan/data.csv" in (lab.folder / outs[0] / "compare-data.ini").read_text()
    assert "feb/data.csv" in (lab.folder / outs[1] / "compare-data-2.ini").read_text()
    page = (lab.folder / outs[1] / "index.html").read_text()
    assert "compare-data-error.svg" in page and "compare-data-2-error.svg" in page

    (lab.folder / "link").symlink_to("jan")
    for data, name in (("./feb/data.csv", "compare-data-2"), ("link/data.csv", "compare-data")):
        assert f"/{name}.ini" in compare(lab, data, "--db", "results/r.db")
    assert lab.rows(sql, db="results/r.db") == both
    assert lab.one("SELECT count(*) FROM trials", db="results/r.db") == 2


def test_a_comparison_in_another_database_keeps_the_first_ones_config_and_page(lab):
    lab.write("iris.csv", (ROOT / "configs/datasets/wine.csv").read_text())
    compare(lab, "iris")
    before = contents(lab.folder / "results")
    assert "results/b.db-report/index.html" in compare(lab, "iris.csv", "--db", "results/b.db")
    assert before.items() < contents(lab.folder / "results").items()


FIT = ["fit", "iris", "--method=pca", "-o"]
RECORD = ["claims", "--record"]


@pytest.mark.parametrize("command", [FIT, RECORD], ids=["fit", "record"])
def test_an_output_never_replaces_a_file_of_another_kind(lab, command):
    lab.run(SWEEP)
    lab.write("sales.csv", "month,total\n1,20\n")
    lab.write("notes.txt", "psdlab model notes\n")
    (lab.folder / "sales.gz").write_bytes(gzip.compress(b"month,total\n"))
    (lab.folder / "link").symlink_to("sales.csv")
    before = contents(lab.folder)
    for name in "results/results.db", "sales.csv", "notes.txt", "sales.gz", "link":
        assert f"{name} is not a " in lab.call(*command, name, status=2).stderr
    assert contents(lab.folder) == before


def test_fit_refuses_its_output_before_it_reads_the_rows(lab):
    lab.write("sales.csv", "month,total\n1,20\n")
    lab.write("empty.csv", "")
    assert "not a psdlab model" in lab.call("fit", "empty.csv", "-o", "sales.csv", status=2).stderr


@pytest.mark.parametrize("command", [FIT, RECORD], ids=["fit", "record"])
def test_an_output_may_be_an_earlier_one_an_empty_file_or_a_stream(lab, command):
    lab.run(SWEEP)
    lab.call(*command, "new")
    whole = (lab.folder / "new").read_text()
    first_line = whole.splitlines(keepends=True)[0].encode()
    for earlier in b"", first_line, gzip.compress(first_line):
        (lab.folder / "old").write_bytes(earlier)
        lab.call(*command, "old")
        assert (lab.folder / "old").read_text() == whole
    assert whole in lab.call(*command, "/dev/stdout").stdout
    with open(lab.folder / "redirected", "w") as file:
        lab.call(*command, "/dev/stdout", stdout=file)
    assert whole in (lab.folder / "redirected").read_text()
    assert whole not in lab.call(*command, "/dev/null").stdout


@pytest.mark.parametrize("command", [
    "run config.ini", "run config.ini --shard 1/2", "merge results/results.db", "compare iris"])
def test_a_database_never_replaces_a_file_of_another_kind(lab, command):
    lab.run(CONFIG)
    lab.write("sales.csv", "month,total\n1,20\n")
    lab.write("one", "1")
    before = contents(lab.folder)
    for name in "sales.csv", "one":
        assert name in lab.call(*command.split(), "--db", name, status=2).stderr
    assert contents(lab.folder) == before
