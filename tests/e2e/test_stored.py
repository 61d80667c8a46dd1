"""Every version must open what earlier formats stored. Never regenerate the files in fixtures/."""

import csv
import gzip
import json

import pytest

from conftest import ROOT, SWEEP

STORED = ROOT / "tests/fixtures/format1"
VIEWS = json.loads(gzip.decompress((STORED / "views.json.gz").read_bytes()))


@pytest.fixture
def old(lab):
    (lab.folder / "old.db").write_bytes(gzip.decompress((STORED / "results.db.gz").read_bytes()))
    return lab


def assert_whole(lab):
    for view, rows in VIEWS.items():
        sql = f"SELECT {', '.join(rows[0])} FROM {view} WHERE experiment = 'stored'"
        found = json.loads(lab.call("query", sql, "--db", "old.db", "--format", "json").stdout)
        assert found == [pytest.approx(row, rel=1e-12) for row in rows]


def test_a_database_opens_whole(old):
    assert_whole(old)
    old.call("claims", "--strict", "--db", "old.db")
    old.call("report", "--db", "old.db", "--out", "report")
    assert "A database of format 1" in (old.folder / "report/index.html").read_text()
    assert (old.folder / "report/figures/stored-error.svg").exists()


def test_a_database_takes_new_runs_and_merges(old):
    old.run(SWEEP, "--db", "old.db")
    assert_whole(old)
    old.call("merge", "old.db", "--db", "joined.db")
    count = "SELECT count(*) FROM results"
    assert old.one(count, db="joined.db") == old.one(count, db="old.db") > len(VIEWS["results"])


def coordinates(text):
    return [float(z) for row in list(csv.reader(text.splitlines()))[1:] for z in row[:-1]]


@pytest.mark.parametrize("name", ["metric", "logistic"])
def test_a_model_gives_what_it_gave(lab, name):
    files = STORED / f"{name}.model", STORED / "rows.csv"
    assert coordinates(lab.call("transform", *files).stdout) == pytest.approx(
        coordinates((STORED / f"{name}.csv").read_text()), rel=1e-12)
    assert lab.call("predict", *files).stdout.split() == ["a"] * 6 + ["b"] * 6


@pytest.mark.parametrize("name", ["metric", "logistic"])
def test_a_model_of_format_1_reads_any_spelling_of_its_values(lab, name):
    lab.write("rows.csv", (STORED / "rows.csv").read_text().upper())
    result = lab.call("predict", STORED / f"{name}.model", "rows.csv")
    assert result.stdout.split() == ["a"] * 6 + ["b"] * 6
    assert "unseen" not in result.stderr and "(12 of 12 labelled" in result.stderr


@pytest.mark.parametrize("name", ["metric", "logistic"])
def test_a_model_of_format_2_reads_as_its_training_file_was_read(lab, name):
    """Its rows need the stored missing word, decimal mark and exact spellings."""
    folder = STORED.with_name("format2")
    files = folder / f"{name}.model", folder / "rows.csv"
    assert coordinates(lab.call("transform", *files).stdout) == pytest.approx(
        coordinates((folder / f"{name}.csv").read_text()), rel=1e-12)
    assert lab.call("predict", *files).stdout.split() == ["2.1"] * 6 + ["2.10"] * 6
