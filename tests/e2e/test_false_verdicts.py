"""No verdict rests on part of its evidence, or on the luck of a sample."""

import random
import re

import pytest

from conftest import FITS, REGRESSION, ROOT, full_size

RACE = REGRESSION.replace("repeats = 3", "repeats = 8") + """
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


def test_a_tie_at_never_is_no_evidence(lab):
    """About one fit in ten ends above the value, and a fit without iterations always does."""
    out = lab.run(FITS + "[claim sooner]\nthis = method=good\nbelow = method=none\n"
                  "[claim later]\nthis = method=good\nabove = method=none\n"
                  "[claim tied]\nthis = method=good\nbelow = method=none\nreach = 1e-9\n"
                  "[claim]\ntext = Words.\nreach = 0.15\nreach_in = steps\n").stdout
    assert verdicts(lab) == {"sooner": "reproduced", "later": "not reproduced",
                             "tied": "inconclusive"}
    assert "2 of 20 repeats never get there, against 20 on the other side, with 2 on both" in out


def test_divergence_is_the_worst_value_only_for_quality(lab):
    lab.run(FITS + "[method wild]\nuse = flat\nsolver = online\nc = 1e6\n"
            "[claim]\ntext = Words.\nthis = method=wild\n[claim error]\nabove = method=good\n"
            "[claim near-floor]\nbelow = noise_floor\nmargin = 1000%\n"
            "[claim converges]\nmetric = converged\nabove = 0.5\n"
            + "".join(f"[claim {metric}]\nmetric = {metric}\nabove = method=good\n"
                      for metric in ("seconds", "iterations", "noise_floor")))
    assert verdicts(lab) == {
        "error": "reproduced", "near-floor": "not reproduced", "converges": "not reproduced",
        "seconds": "inconclusive", "iterations": "inconclusive", "noise_floor": "inconclusive"}


def test_fits_that_all_converge_leave_the_rate_open(lab):
    query = "sql = SELECT {} FROM results WHERE method = 'good' AND metric = '{}'\n"
    lab.run(FITS + "[claim]\ntext = Words.\nonly = method=good\nabove = 0.99\n"
            "[claim metric]\nmetric = converged\n"
            "[claim query]\n" + query.format("value", "converged")
            + "[claim outcome]\n" + query.format("value < 100", "test_mse")
            + "[claim exact]\n" + query.format("value + 1", "iterations").replace(
                "good", "none") + "only = method=none\n")
    open_rate = ("inconclusive", pytest.approx(0.025 ** (1 / 20)), 1)
    assert {claim: tuple(rest) for claim, *rest in lab.rows(
        "SELECT claim, verdict, ci_low, ci_high FROM claims")} == {
        "metric": open_rate, "query": open_rate, "outcome": open_rate,
        "exact": ("reproduced", 1, 1)}


def test_a_setting_without_its_other_side_is_not_left_out(lab):
    out = lab.run(REGRESSION + "[method flat]\nrank = 1, 2\n[method polar]\nrank = 2, 3\n"
                  "[published flat]\nonly = method=flat\nx = rank\nat = 2, 4\nvalues = 1, 1\n"
                  "[claim]\ntext = Words.\nthis = method=flat\nmargin = 1e6\n"
                  "[claim settings]\nbelow = method=polar\n"
                  "[claim paired]\nonly = rank=2\nbelow = method=polar\n"
                  "[claim ours]\nnear = published\n"
                  "[claim theirs]\nonly = rank=2\nnear = published\n").stdout
    assert verdicts(lab) == {"settings": "not run", "paired": "reproduced", "ours": "not run",
                             "theirs": "reproduced"}
    assert "no setting to compare with flat, rank=1" in out
    out = lab.call("run", "config.ini", "--set", "flat.rank=2").stdout
    assert verdicts(lab)["ours"] == "not run"
    assert "no setting for the published value at method=flat, rank=4" in out


def test_rows_that_are_drawn_once_are_one_sample(lab):
    out = lab.run("[experiment]\nkind = sgd\nrepeats = 5\n[data]\ntrain = 30\ndim = 3\n"
                  "[method sgd]\nc = 1\n[claim]\ntext = Words.\nbelow = 100\n"
                  "[claim plain]\n[claim new]\nscope = new-data\n").stdout
    assert verdicts(lab) == {"plain": "reproduced", "new": "inconclusive"}
    assert re.search(r"plain +reproduced .* this sample\n", out)
    lab.call("run", "config.ini", "--set", "data.problem=quadratic")
    assert verdicts(lab) == {"plain": "reproduced", "new": "reproduced"}


@full_size
def test_figure_5_with_too_small_a_step(lab):
    lab.call("run", ROOT / "configs/meyer2011/fig5.ini", "--set", "method.batch_size=32",
             "--set", "polar.c=0.00001", "--set", "data.train=8000", "--set", "data.test=1000",
             "--set", "experiment.repeats=8")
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
