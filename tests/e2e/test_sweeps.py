"""Keys that go together, sweeps over problems, and --only."""

import json

import pytest
from conftest import REGRESSION, SWEEP

IRIS = "[experiment]\nkind = metric\n[data]\nsource = iris\n"


def settings(lab, config, keys, *arguments):
    lines = lab.run(config, "--dry-run", *arguments).stdout.splitlines()
    found = [json.loads(line[line.index("{"):]) for line in lines if "{" in line]
    return [tuple(params.get(key) for key in keys.split()) for params in found]


@pytest.mark.parametrize("tail, keys, expected", [
    ("[method polar]\nlambda = 0.1, 0.2, 0.1\ntol = 1e-3:x10:1e-1\ntogether = TOL, lambda",
     "lambda tol", [(0.1, 1e-3), (0.2, 1e-2), (0.1, 0.1)]),
    ("[method polar]\nlambda = 0.1, 0.2\ntol = 0, 1\nrank = 1, 2\ntogether = tol, lambda",
     "rank lambda tol", [(r, n / 10, n - 1) for r in (1, 2) for n in (1, 2)]),
    ("[method flat]\nsolver = batch, online, batch, online\nbatch_size = 1, 2, 3, 4\n"
     "together = solver, batch_size", "solver batch_size",
     [("batch", None), ("online", 2), ("online", 4)]),
    ("[method flat]\nsolver = online\nrank = 1, 2\nepochs = 3, 4\nbatch_size = 5, 6\nc = 7, 8\n"
     "together = rank, epochs | batch_size, c", "rank epochs batch_size c",
     [(r, r + 2, b, b + 2) for r in (1, 2) for b in (5, 6)]),
    ("[method]\ntol = 0, 1\nlambda = 0.1, 0.2\ntogether = tol, lambda\n[method flat]\n"
     "[method polar]", "lambda tol", [(None, 0), (None, 1), (0.1, 0), (0.2, 1)]),
    ("[method polar]\nlambda = 0.5\ntol = 0, 1\ntogether = tol, lambda", "lambda tol",
     [(0.5, 0), (0.5, 1)]),
])
def test_keys_go_together(lab, tail, keys, expected):
    found = settings(lab, REGRESSION + tail, keys)
    assert sorted(found, key=repr) == sorted(expected, key=repr)


def test_data_and_constraint_keys_sweep_apart_or_together(lab):
    config = IRIS + "folds = 2, 3\n[constraints]\npairs = 10:x10:100\n[method flat]\n"
    lab.run(config)
    errors = lab.means("error", "folds", "pairs")
    assert list(errors) == [("flat", f, c) for f in (2, 3) for c in (10, 100)]
    assert len(set(lab.rows("SELECT group_concat(value) FROM results WHERE metric <> 'seconds'"
                            " GROUP BY trial"))) == 4
    assert "2 trials, 0 to run" in lab.run(config, "--set", "data.together=folds,pairs").stderr
    assert lab.means("error", "folds", "pairs") == {
        key: errors[key] for key in [("flat", 2, 10), ("flat", 3, 100)]}


def test_an_outside_methods_own_keys_go_together(lab):
    config = IRIS + "[method mine]\ncommand = true\na = 1, 2\nb = x, y\ntogether = a, b"
    assert settings(lab, config, "a b together") == [(1, "x", None), (2, "y", None)]


@pytest.mark.parametrize("tail, message", [
    ("together = lambda, tol\nlambda = 0, 1\ntol = 0, 0.5, 1", "need as many each"),
    ("together = lamda, tol", "did you mean 'lambda'"),
    ("together = tol", "two keys or more"),
    ("together = tol, lambda | tol, rank", "listed twice"),
    ("together = tol, lambda\nlambda = 0, 1\ntol = 0, 1\ntune = tol", "is tuned"),
])
def test_bad_ties_are_refused_with_their_line(lab, tail, message):
    said = lab.run(REGRESSION + "[method polar]\n" + tail, status=2).stderr
    assert "config.ini:11: " in said and message in said


def test_only_runs_a_part_and_keeps_the_rest_planned(lab):
    assert "12 trials, 3 to run" in lab.run(SWEEP, "--only", "method=Polar, lambda=3/10").stderr
    assert lab.rows("SELECT DISTINCT params ->> 'lambda' FROM results") == [(0.3,)]
    assert lab.one("SELECT count(*) FROM planned WHERE status = 'pending'") == 9
    assert "3 to run" in lab.run(SWEEP, "--only", "solver=online").stderr
    assert lab.one("SELECT count(DISTINCT trial) FROM results") == 6
    assert "6 to run" in lab.run(SWEEP).stderr
    lab.run(SWEEP, "--db", "whole.db")
    assert lab.views() == lab.views(db="whole.db")
    assert "3 to run" in lab.run(SWEEP, "--only", "solver=online", "--force").stderr


def test_only_keeps_settings_that_lack_the_key_and_takes_alternatives(lab):
    assert settings(lab, SWEEP, "lambda", "--only", "lambda=0.6") == [(None,), (None,), (0.6,)]
    assert settings(lab, SWEEP, "lambda", "--only", "lambda=0.6,lambda=0.3",
                    "--only", "method=polar") == [(0.3,), (0.6,)]
    lab.write("other.ini", IRIS + "[method pca]")
    said = lab.run(SWEEP, "other.ini", "--only", "method=polar").stderr
    assert "small: 12 trials, 6 to run" in said and "other: 1 trials, 0 to run" in said


@pytest.mark.parametrize("only, message", [
    ("lamda=0.3", "did you mean 'lambda'"), ("lambda=0.4", "no setting has lambda=0.4"),
    ("method=polar,solver=online", "no setting has all"), ("polar", "expected KEY=VALUE"),
    ("", "expected KEY=VALUE"), ("dataset=iris", "no setting has")])
def test_a_filter_that_selects_nothing_is_refused(lab, only, message):
    assert message in lab.run(SWEEP, "--only", only, status=2).stderr
    assert not (lab.folder / "results").exists()
