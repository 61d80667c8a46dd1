"""Verdicts."""

import math
import statistics

import pytest

from conftest import REGRESSION

BASE = REGRESSION.replace("repeats = 3", "repeats = 8") + """
[method polar]
lambda = 0, 0.5
tol = 1e-6, 1e-7
[method wild]
use = flat
solver = online
c = 1e6
[published one]
only = method=polar, lambda=0.5
values = 1000
"""


def verdicts(lab, **claims):
    lab.run(BASE + "".join(f"[claim {name}]\ntext = Words.\n" + check.replace("; ", "\n") + "\n"
                           for name, check in claims.items()))
    return dict(lab.rows("SELECT claim, verdict FROM claims"))


def test_true_claims_are_reproduced_and_false_ones_are_not(lab):
    true = {
        "below": "this = lambda=0.5; below = lambda=0; factor = 10",
        "above": "this = lambda=0; above = noise_floor",
        "near": "this = lambda=0, tol=1e-6; near = tol=1e-7; margin = 1%",
        "range": "this = lambda=0; metric = iterations; between = 1:10000",
        "paper": "this = lambda=0.5; below = published",
        "query": "only = method=polar; sql = SELECT value FROM results WHERE"
                 " experiment = :experiment AND dataset = :dataset"
                 " AND method = 'polar' AND metric = 'noise_floor'; above = 0",
        "other_fails": "this = lambda=0.5; below = method=wild",
        "fails": "this = method=wild; above = 1000",
    }
    false = {
        "backwards": "this = lambda=0; below = lambda=0.5",
        "too_much": "this = lambda=0.5; below = lambda=0; factor = 1e9",
        "far": "this = lambda=0.5; near = published; margin = 10%",
        "itself": "this = lambda=0; metric = noise_floor; below = lambda=0.5",
        "one_of_many": "this = method=polar; below = 1",
        "diverges": "this = method=wild; below = lambda=0, method=polar",
        "negative": "only = method=polar; sql = SELECT -3 - value FROM results WHERE"
                    " method = 'polar' AND metric = 'noise_floor'; below = -2; factor = 10",
        "outside": "this = lambda=0; metric = iterations; between = 5000:",
    }
    assert verdicts(lab, **true, **false) == {
        **dict.fromkeys(true, "reproduced"), **dict.fromkeys(false, "not reproduced")}
    assert "8 reproduced, 8 not reproduced" in lab.call("claims").stdout
    lab.call("claims", "--strict", status=1)
    verdicts(lab, **true)
    lab.call("claims", "--strict")


def test_the_interval_holds_students_on_paired_differences(lab):
    found = verdicts(lab, gap="only = tol=1e-6; this = lambda=0; above = lambda=0.5")
    values = ("SELECT value FROM results WHERE metric = 'test_mse' AND params ->> 'tol' = 1e-6"
              " AND params ->> 'lambda' = ? ORDER BY repeat")
    gaps = [a - b for (a,), (b,) in zip(lab.rows(values, 0), lab.rows(values, 0.5))]
    mean, half = statistics.mean(gaps), 2.3646242516 * statistics.stdev(gaps) / math.sqrt(8)
    assert found == {"gap": "reproduced"}
    [(estimate, low, high)] = lab.rows("SELECT estimate, ci_low, ci_high FROM claims")
    assert (estimate, min(mean - low, high - mean)) == pytest.approx((mean, half))
    assert verdicts(lab, edge=f"only = tol=1e-6; this = lambda=0; below = {mean}") == {
        "edge": "inconclusive"}
    lab.call("claims", "--strict", status=1)
    lab.call("run", "config.ini", "--set", "experiment.repeats=1", "--set", "edge.below=1e9")
    assert lab.one("SELECT verdict FROM claims") == "inconclusive"


def test_a_curve_is_held_to_its_bound_at_every_step(lab):
    lab.run("[experiment]\nkind = sgd\nrepeats = 200\n[data]\nproblem = quadratic\nsteps = 30000\n"
            "theta0 = 10\n[method sgd]\nc = 0.5\naverage = none, all\n[claim]\ntext = Words.\n"
            "[claim bound]\nunder = theorem1\n[claim limit]\nunder = theorem3\n")
    assert lab.rows("SELECT claim, verdict FROM claims") == [
        ("bound", "reproduced"), ("limit", "not reproduced")]
    assert "no such curve and are not counted, first (sgd, average=all)" in lab.call(
        "claims", "-v").stdout


def test_a_bound_that_says_nothing_is_not_counted(lab):
    lab.run("[experiment]\nkind = sgd\nrepeats = 50\n[data]\nproblem = quadratic\nsteps = 30000\n"
            "[method sgd]\nc = 0.5, 5\n[claim]\ntext = Words.\nunder = theorem1\n"
            "[claim both]\n[claim empty]\nthis = c=5\n")
    assert lab.rows("SELECT claim, verdict FROM claims") == [
        ("both", "reproduced"), ("empty", "inconclusive")]
    assert lab.call("claims", "-v").stdout.count("as at every step of (sgd, c=5)") == 2


def test_a_slope_over_a_swept_key(lab):
    """Without noise, SGD shrinks theta by the same factor from any start."""
    lab.run("[experiment]\nkind = sgd\nrepeats = 2\n[data]\nproblem = quadratic\nsteps = 9, 99\n"
            "noise = 0\ntheta0 = 1, 3, 10\n[method sgd]\nc = 0.5\n"
            "[claim square]\ntext = Words.\nslope_over = theta0\nbetween = 1.999:2.001\n")
    assert lab.rows("SELECT verdict, estimate FROM claims") == [("reproduced", pytest.approx(2))]


def test_a_stand_in_says_so_and_does_not_count(lab):
    out = lab.run("[experiment]\nkind = metric\nrepeats = 3\n[data usps]\nsource = usps\n"
                  "[data iris]\nsource = iris\nstands_in_for = USPS\n[method euclidean]\n"
                  "[claim good]\ntext = Words.\nbelow = 0.5\n").stdout
    assert lab.rows("SELECT claim, verdict FROM claims") == [
        ("good", "not run"), ("good on iris (stand-in for USPS)", "reproduced")]
    assert out.endswith("0 reproduced, 0 not reproduced, 0 inconclusive, 1 not run\n")
    lab.call("claims", "--strict", status=1)


@pytest.mark.parametrize("check, message", [
    ("below = 1\nabove = 0", "needs one of"),
    ("near = 1", "needs a 'margin'"),
    ("below = lamda=0", "did you mean 'lambda'"),
    ("below = method=polr", "did you mean 'polar'"),
    ("below = 1\nsql = DELETE FROM trials", "only read"),
    ("below = 1\nsql = SELECT valu FROM results", "no such column"),
    ("between = 2:1", "LOW:HIGH"),
    ("below = 1\nreach = soon", "takes numbers"),
    ("below = noise_floor\nreach = 1", "a number or other settings"),
    ("below = 1\nreach = 1\nreach_in = pases", "did you mean 'passes'"),
    ("below = 1\nscope = sampel", "did you mean 'sample'"),
    ("below = 1\ncontrol = c=1", "SECTION.KEY=VALUE"),
    ("below = 1\ncontrol = polar.lamda=1", "did you mean 'lambda'"),
    ("below = 1\ncontrol = polr.lambda=1", "did you mean 'polar'"),
])
def test_a_bad_claim_is_refused_before_any_work(lab, check, message):
    assert message in lab.run(BASE + "[claim c]\ntext = Words.\n" + check, status=2).stderr
    assert not (lab.folder / "results").exists()
