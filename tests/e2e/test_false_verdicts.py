"""No verdict rests on part of its evidence, or on the luck of a sample."""

import random

import pytest

from conftest import REGRESSION, ROOT, full_size

RACE = REGRESSION.replace("repeats = 3", "repeats = 6") + """
[score]
curve = all
[method]
solver = batch, online
epochs = 300
[method flat]
[method polar]
c = 1e-9
[claim]
text = Words.
"""
IRIS = "[experiment]\nkind = metric\nrepeats = 5\n[data]\nsource = iris\n[method euclidean]\n"


def verdicts(lab):
    return dict(lab.rows("SELECT claim, verdict FROM claims"))


def test_a_run_that_never_reaches_the_value_is_the_slowest(lab):
    race = "reach = 1\nreach_in = {}\nonly = method={}\nthis = solver={}\nbelow = solver={}\n"
    out = lab.run(RACE + "[claim stuck]\n" + race.format("seconds", "polar", "online", "batch")
                  + "[claim moving]\n" + race.format("passes", "polar", "batch", "online")).stdout
    assert verdicts(lab) == {"stuck": "not reproduced", "moving": "reproduced"}
    assert "On this machine: 0 reproduced, 1 not reproduced" in out
    assert out.endswith("\n1 reproduced, 0 not reproduced, 0 inconclusive, 0 not run\n")
    lab.call("run", "config.ini", "--set", "score.curve=none")
    assert set(verdicts(lab).values()) == {"not run"}


def test_the_cost_to_reach_is_read_off_the_curve(lab):
    lab.run(RACE + "[claim steps]\nreach = 1\nreach_in = steps\nbelow = 1e6\n"
            "this = method=flat, solver=batch\n")
    assert lab.one("SELECT estimate FROM claims") == pytest.approx(lab.one(
        "SELECT avg(first) FROM (SELECT min(step) AS first FROM curves WHERE metric = 'test_mse'"
        " AND method = 'flat' AND params ->> 'solver' = 'batch' AND value <= 1 GROUP BY trial)"))


def test_passes_count_the_step_search(lab):
    lab.run(REGRESSION + "[method flat]\nsolver = batch, online\nc = search\nsearch_size = 60\n"
            "max_iterations = 3\nepochs = 3\n")
    # Half of the rows give the gradients' norm, and then try 49 steps.
    assert lab.rows("SELECT params ->> 'solver', min(value) FROM curves WHERE metric = 'passes'"
                    " AND step = 3 GROUP BY 1") == [("batch", 3), ("online", 3 + 25)]


@pytest.mark.parametrize("sql, reason", [
    ("SELECT value FROM results WHERE metric = 'test_mse' AND method = 'flat' AND repeat <> 2",
     "10 rows for 6 repeats"),
    ("SELECT value FROM results WHERE metric = 'test_mse' AND ln(value) < 0"
     " AND params ->> 'solver' = 'online'", "keeps only 6 of 12 rows"),
    ("SELECT max(step) FROM curves WHERE metric = 'test_mse' AND value < 1 GROUP BY repeat",
     "drops 6 trials of polar, solver=online"),
])
def test_a_query_is_not_decided_on_the_rows_that_are_left(lab, sql, reason):
    assert reason in lab.run(RACE + f"[claim left]\nsql = {sql}\nbelow = 1e6\n").stdout
    assert verdicts(lab) == {"left": "inconclusive"}


def test_a_query_that_skips_diverged_trials_is_not_decided(lab):
    lab.run(RACE + "[claim mean]\nbelow = 1e9\nsql = SELECT avg(value) FROM results"
            " WHERE metric = 'test_mse' GROUP BY repeat\n", "--set", "polar.c=1e6")
    assert verdicts(lab) == {"mean": "inconclusive"}


def test_a_failed_rival_is_no_evidence(lab):
    out = lab.run(IRIS + "[method rival]\ncommand = false\n[claim]\ntext = Words.\n"
                  "[claim beats]\nthis = method=euclidean\nbelow = method=rival\n"
                  "[claim loses]\nthis = method=rival\nbelow = method=euclidean\n"
                  "[claim query]\nbelow = 1\nsql = SELECT value FROM results"
                  " WHERE metric = 'error' AND method = 'euclidean'\n"
                  "[claim alone]\nthis = method=euclidean\nbelow = 0.5\n", status=1).stdout
    assert verdicts(lab) == {"beats": "not run", "loses": "not run", "query": "not run",
                             "alone": "reproduced"}
    assert "5 of the trials of rival failed" in out


def test_an_absent_set_leaves_its_claims_not_run(lab):
    out = lab.run(IRIS.replace("iris", "iris, usps") + "[claim]\ntext = Words.\nbelow = 0.5\n"
                  "[claim both]\n[claim present]\nonly = dataset=iris\n").stdout
    assert verdicts(lab) == {"both": "not run", "present": "reproduced"}
    assert "not installed: usps; so far reproduced 0.0" in out
    lab.call("claims", "--strict", status=1)


def test_a_setting_that_the_claim_names_must_be_there(lab):
    config = REGRESSION + ("[method polar]\nlambda = 0.3, 0.5, 0.7\n[claim both]\ntext = Words.\n"
                           "this = lambda=0.3, lambda=0.5\nbelow = 100\n")
    lab.run(config)
    assert verdicts(lab) == {"both": "reproduced"}
    assert "lambda=0.3" in lab.run(config, "--set", "polar.lambda=0.5").stdout
    assert verdicts(lab) == {"both": "not run"}


@full_size
def test_figure_5_with_too_small_a_step(lab):
    lab.call("run", ROOT / "configs/meyer2011/fig5.ini", "--set", "method.batch_size=32",
             "--set", "polar.c=0.00001", "--set", "experiment.repeats=2")
    found = verdicts(lab)
    assert found["online-sooner"] == found["online-fewer-epochs"] == "not reproduced"
    assert "reproduced" not in found.values()


def write_sets(lab, count, signal):
    """Two classes, which differ by `signal` in one column of eight. Returns a claim on each."""
    rng, config = random.Random(count), ""
    for number in range(count):
        labels = [rng.randrange(2) for _ in range(120)]
        lab.write(f"s{number}.csv", "".join(
            ",".join(f"{rng.gauss(0, 1) + signal * label * (j == 0):.4f}" for j in range(8))
            + f",{'ab'[label]}\n" for label in labels))
        config += f"[data s{number}]\nsource = s{number}.csv\n"
        config += f"[claim s{number}]\nonly = dataset=s{number}\n"
    return ("[experiment]\nkind = metric\n[constraints]\npairs = 300\n[method itml]\n"
            "[method euclidean]\n[claim]\ntext = Words.\nthis = method=itml\n"
            "below = method=euclidean\n" + config)


def decided(lab, config, *overrides):
    lab.run(config, *(f"--set={override}" for override in overrides))
    return lab.one("SELECT avg(verdict <> 'inconclusive') FROM claims")


@full_size
@pytest.mark.parametrize("folds", [2, 5])
def test_noise_decides_no_claim_about_new_data_at_any_number_of_repeats(lab, folds):
    config = write_sets(lab, 60, signal=0)
    for repeats in 2, 10, 60:
        assert decided(lab, config, f"experiment.repeats={repeats}", f"data.folds={folds}") <= 0.05
    assert decided(lab, config, "experiment.repeats=60", f"data.folds={folds}",
                   "claim.scope=sample") > 0.15
    assert "this sample (on new data: inconclusive)" in lab.call("claims").stdout


def test_a_query_is_about_new_data_too(lab):
    gap = ("[claim query]\ntext = Words.\nbelow = 0\nsql = SELECT sum(iif(method = 'pca', value,"
           " -value)) FROM results WHERE metric = 'error' GROUP BY repeat\n[claim plain]\n"
           "text = Words.\nthis = method=pca\nbelow = method=euclidean\n")
    lab.run(IRIS + "[method pca]\nrank = 2\n" + gap)
    limits = "SELECT estimate, ci_low FROM claims ORDER BY claim"
    plain, query = lab.rows(limits)
    assert query == pytest.approx(plain)
    lab.call("run", "config.ini", "--set", "claim.scope=sample")
    assert lab.rows(limits)[1][1] > query[1] + 0.01


@full_size
def test_a_real_gain_is_found_on_new_data(lab):
    config = write_sets(lab, 10, signal=2.5)
    lab.run(config.replace("[method euclidean]", "[method euclidean]\nuse = pca\nrank = 2"),
            "--set=experiment.repeats=10", "--set=data.folds=5")
    assert lab.one("SELECT avg(verdict = 'reproduced') FROM claims") >= 0.5
    lab.run(IRIS.replace("iris", "balance-scale") + "[method auto]\n[claim gain]\n"
            "text = Words.\nthis = method=auto\nbelow = method=euclidean\n")
    assert verdicts(lab) == {"gain": "reproduced"}
