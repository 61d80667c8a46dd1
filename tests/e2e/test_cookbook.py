"""Each query of docs/cookbook.md, against the same answer worked out here from the raw rows."""

import json
import re
from collections import Counter, defaultdict
from statistics import mean

import pytest
from conftest import ROOT, Lab

PAGE = (ROOT / "docs/cookbook.md").read_text()
[CONFIG] = re.findall(r"```ini\n(.*?)```", PAGE, re.DOTALL)
QUERIES = dict(re.findall(r"^## ([^\n]*).*?```sql\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE))
RANKS = {rank: f'{{"curve":"all","rank":{rank}}}' for rank in (1, 2, 3)}
PLAIN = '{"curve":"all"}'
CHECKS = {}


class Study:
    def __init__(self, lab):
        self.lab = lab
        lab.run(CONFIG, "--set", "experiment.seed=2")
        self.earlier = self.means("error")
        lab.run(CONFIG)
        self.errors = self.means("error")

    def values(self, metric):
        found = defaultdict(list)
        for *cell, value in self.lab.rows("SELECT dataset, method, params, value FROM results"
                                          " WHERE metric = ? ORDER BY repeat", metric):
            found[tuple(cell)].append(value)
        return found

    def means(self, metric):
        return {cell: mean(values) for cell, values in self.values(metric).items()}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return Study(Lab(tmp_path_factory.mktemp("cookbook")))


def checks(title):
    return lambda function: CHECKS.setdefault(title, function)


def by_cell(rows, column):
    return {(row["dataset"], row["method"], row["params"]): row[column] for row in rows}


@checks("One key against a metric")
def one_key(rows, study):
    assert [row["rank"] for row in rows] == [1, 2, 3]
    for row in rows:
        assert row["mean"] == pytest.approx(study.errors["wine", "flat", RANKS[row["rank"]]])
        assert row["ci_low"] <= row["mean"] <= row["ci_high"] and row["failed"] == 0


@checks("The best setting on each data set")
def best(rows, study):
    assert [row["dataset"] for row in rows] == ["iris", "wine"]
    for cell, error in by_cell(rows, "error").items():
        least = min(value for other, value in study.errors.items() if other[0] == cell[0])
        assert [error, study.errors[cell]] == pytest.approx([least, least])


@checks("Metrics side by side")
def side_by_side(rows, study):
    for metric in ("error", "seconds"):
        assert by_cell(rows, metric) == pytest.approx(study.means(metric))


@checks("Wins against a baseline")
def wins(rows, study):
    errors = study.values("error")
    assert len(rows) == 6
    for row in rows:
        gaps = [ours - theirs for ours, theirs in zip(errors[row["dataset"], "flat", row["params"]],
                                                      errors[row["dataset"], "euclidean", PLAIN])]
        assert [row[name] for name in ("difference", "wins", "losses", "repeats")] == pytest.approx(
            [mean(gaps), sum(gap < 0 for gap in gaps), sum(gap > 0 for gap in gaps), 4])


@checks("Mean place over the data sets")
def places(rows, study):
    # Ties hang on the last bit, so these are the database's own means.
    means = {row[:3]: row[3] for row in study.lab.rows(
        "SELECT dataset, method, params, mean FROM summary WHERE metric = 'error'")}
    assert len(rows) == 4 and rows == sorted(rows, key=lambda row: row["mean_place"])
    for row in rows:
        assert row["mean_place"] == mean(
            1 + sum(cell[0] == name and value < means[name, row["method"], row["params"]]
                    for cell, value in means.items()) for name in ("iris", "wine"))


@checks("Steps to reach a target")
def steps(rows, study):
    points = study.lab.rows("SELECT trial, step, value FROM curves WHERE metric = 'error'")
    assert len(rows) == 24 and any(row["step"] for row in rows)
    for row in rows:
        assert row["step"] == min((step for trial, step, value in points
                                   if trial == row["trial"] and value <= 0.05), default=None)


@checks("How the trials ended")
def endings(rows, study):
    counts = Counter()
    for row in rows:
        counts[row["method"], row["status"]] += row["trials"]
    assert counts == {("euclidean", "ok"): 8, ("flat", "ok"): 24}


@checks("Every key of a trial, and what computed it")
def provenance(rows, study):
    version = study.lab.call("--version").stdout
    assert len({row["trial"] for row in rows}) == len(rows) == 32
    for row in rows:
        assert json.loads(row["settings"])["neighbours"] == 5
        assert row["source_version"] in version and row["blas"] in version and row["cpu"]


@checks("A metric across runs")
def across_runs(rows, study):
    assert study.earlier != study.errors
    for run, expected in enumerate([study.earlier, study.errors], 1):
        assert by_cell([r for r in rows if r["run"] == run], "mean") == pytest.approx(expected)


@checks("The config of the latest run")
def config(rows, study):
    assert rows == [{"config_text": CONFIG, "overrides": "[]"}]


def test_every_query_has_a_check():
    assert QUERIES.keys() == CHECKS.keys() and len(QUERIES) == PAGE.count("```sql")


@pytest.mark.parametrize("title", QUERIES)
def test_query(study, title):
    CHECKS[title](json.loads(study.lab.call("query", QUERIES[title], "--format", "json").stdout),
                  study)
