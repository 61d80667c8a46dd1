"""The database as users read it."""

import csv
import io
import json
import math
import sqlite3
import statistics
import subprocess

import pytest

from conftest import REGRESSION

NAME = "=cmd, \"x\" 'é' `y`"


@pytest.fixture
def filled(lab):
    lab.run(REGRESSION + f"[method {NAME}]\nuse = flat\n", "--set", "experiment.repeats=5")
    return lab


def test_the_summary_is_the_mean_and_students_interval(filled):
    values = [v for v, in filled.rows("SELECT value FROM results WHERE metric = 'test_mse'")]
    mean, sd = statistics.mean(values), statistics.stdev(values)
    half = 2.7764451051977987 * sd / math.sqrt(5)
    assert filled.rows("SELECT n, failed, mean, sd, ci_low, ci_high FROM summary"
                       " WHERE metric = 'test_mse'") == [
        pytest.approx((5, 0, mean, sd, mean - half, mean + half), rel=1e-12)]


def test_the_views_work_in_a_stock_shell(filled):
    headers = {
        "results": "trial|experiment|dataset|method|params|repeat|status|metric|value",
        "curves": "trial|experiment|dataset|method|params|repeat|step|seconds|metric|value",
        "summary": "experiment|dataset|method|params|metric|n|failed|mean|sd|ci_low|ci_high",
    }
    for view, header in headers.items():
        out = subprocess.check_output(
            ["sqlite3", "-header", filled.folder / "results/results.db", f"SELECT * FROM {view}"],
            text=True)
        assert out.splitlines()[0] == header
    assert sorted(path.name for path in (filled.folder / "results").glob("*.db*")) == ["results.db"]


def test_exports_keep_every_digit_and_text_stays_text(filled):
    sql = "SELECT method, value, NULL AS absent FROM results"
    stored = filled.rows(sql)
    as_json = json.loads(filled.call("query", sql, "--format", "json").stdout)
    assert [tuple(row.values()) for row in as_json] == stored
    header, *as_csv = csv.reader(io.StringIO(filled.call("query", sql, "--format", "csv").stdout))
    assert header == ["method", "value", "absent"]
    assert [float(row[1]) for row in as_csv] == [row[1] for row in stored]
    assert as_csv[0][0] == "'" + NAME
    assert NAME in filled.call("query", sql).stdout
    assert filled.call("query", "SELECT 1 WHERE 0", "--format", "json").stdout == "[]\n"


@pytest.mark.parametrize("sql, message", [
    ("DELETE FROM trials", "only read"),
    ("VACUUM INTO 'copy.db'", "only read"),
    ("ATTACH 'other.db' AS other", "only read"),
    ("SELECT 1; DELETE FROM trials", "one statement"),
    ('SELECT "vaule" FROM results', "no such column"),
    ("", "one statement"),
])
def test_a_query_only_reads(filled, sql, message):
    assert message in filled.call("query", sql, status=2).stderr
    assert not list(filled.folder.glob("*.db"))


def test_other_files_are_refused_untouched(filled):
    filled.write("text.db", "these are my notes\n" * 20)
    with sqlite3.connect(filled.folder / "other.db") as other:
        other.execute("CREATE TABLE mine (x)")
    with sqlite3.connect(filled.folder / "results/results.db") as newer:
        newer.execute("PRAGMA user_version = 99")
    for name, message in [("text.db", "not a database"), ("other.db", "not a psdlab"),
                          ("results/results.db", "format 99")]:
        before = (filled.folder / name).read_bytes()
        assert message in filled.call("run", "config.ini", "--db", name, status=2).stderr
        assert message in filled.call("query", "SELECT 1", "--db", name, status=2).stderr
        assert (filled.folder / name).read_bytes() == before
    assert "no such database" in filled.call("query", "SELECT 1", "--db", "no.db", status=2).stderr
