"""A claim in SQL is decided only if its query counts every selected trial, and no other."""

import pytest

from conftest import FITS

CURVE = "FROM curves WHERE metric = 'test_mse'"
ERRORS = "FROM results WHERE metric = 'test_mse'"
FIRST_STEPS = [
    f"SELECT min(step) AS s, method {CURVE} AND value < 10 GROUP BY trial",
    f"SELECT min(step) AS s, method {CURVE} AND 10 > value GROUP BY trial",
    f"SELECT min(step) AS s, method {CURVE} AND ln(value) < 2 GROUP BY trial",
    f"SELECT min(iif(value < 10, step, NULL)) AS s, method {CURVE} GROUP BY trial",
    "SELECT min(step) AS s, c.method FROM curves AS c JOIN results AS r USING (trial) WHERE"
    " (c.metric, r.metric) = ('test_mse', 'noise_floor') AND c.value < 100 * r.value"
    " GROUP BY trial",
]
USES = [
    "SELECT s FROM ({})",
    "SELECT max(s) FROM ({})",
    "SELECT total(s) FROM ({})",
    "SELECT sum(iif(method = 'none', s, -s)) FROM ({})",
    "SELECT avg(s) FROM ({}) GROUP BY 'all' HAVING count(*) = 2",
]


def judge(lab, queries, *overrides, config=FITS):
    """Each query is claimed to be below 1e6. Returns its verdict, estimate and reason."""
    lab.run(config + "[claim]\ntext = Words.\nbelow = 1e6\n"
            + "".join(f"[claim q{i}]\nsql = {sql}\n" for i, sql in enumerate(queries)),
            *(f"--set={override}" for override in overrides))
    found = lab.rows("SELECT verdict, estimate, detail FROM verdicts"
                     " WHERE run = (SELECT max(id) FROM runs) ORDER BY rowid")
    assert len(found) == len(queries)
    return found


def test_a_lost_run_is_found_however_the_query_is_spelt(lab):
    queries = [use.format(steps) for use in USES for steps in FIRST_STEPS]
    for verdict, _, reason in judge(lab, queries):
        assert verdict == "inconclusive" and "'reach'" in reason
    assert {row[0] for row in judge(lab, queries, "none.max_iterations=99")} == {"reproduced"}


@pytest.mark.parametrize("sql, reason", [
    (f"SELECT value {CURVE} AND step = 20", "drops repeat 1 of none"),
    (f"SELECT value {ERRORS} AND repeat <> 2", "no row in repeat 2"),
    (f"SELECT value {ERRORS} AND (repeat <> 3 OR method = 'good')", "and 1 in repeat 3"),
    (f"SELECT avg(value) {ERRORS} AND (repeat <> 3 OR method = 'good')", "drops repeat 3 of none"),
    (f"SELECT value {CURVE} AND (step = 0 OR value > 10)", "by their values"),
    (f"SELECT NULL {ERRORS}", "no number"),
    (f"SELECT 'word' {ERRORS}", "no number"),
    ("SELECT 1", "drops repeat 1 of good"),
])
def test_a_query_is_not_decided_on_the_rows_that_are_left(lab, sql, reason):
    [(verdict, _, detail)] = judge(lab, [sql])
    assert verdict == "inconclusive" and reason in detail


def test_a_query_may_pass_over_a_trial_that_it_has_weighed(lab):
    queries = [f"SELECT max(value) {ERRORS}", f"SELECT min(value) {ERRORS}",
               f"SELECT max(step) {CURVE} GROUP BY trial",
               f"SELECT sum(iif(method = 'good', value, -value)) < 0 {ERRORS}",
               "SELECT sum(value) FROM results WHERE metric = 'iterations'"]
    assert {row[0] for row in judge(lab, queries)} == {"reproduced"}


def test_each_repeat_is_seen_alone(lab):
    queries = [f"SELECT value {ERRORS}", "SELECT mean FROM summary WHERE metric = 'test_mse'",
               f"SELECT (SELECT avg(value) {ERRORS}) {ERRORS}",
               "SELECT avg(value) FROM main.all_results WHERE metric = 'test_mse'"]
    judge(lab, queries, "experiment.seed=2")
    judge(lab, queries)
    first, *others = lab.rows("SELECT estimate, ci_low, ci_high FROM claims")
    assert first[0] == pytest.approx(lab.one(f"SELECT avg(value) {ERRORS}"))
    assert first[1] < first[0] < first[2]
    assert others == [pytest.approx(first)] * 3


def test_diverged_trials_are_not_hidden(lab):
    config = FITS + "[method wild]\nuse = flat\nsolver = online\nc = 1e6\n"
    queries = [f"SELECT avg(value) {ERRORS}", f"SELECT avg(value) {ERRORS} AND method <> 'wild'"]
    for verdict, _, reason in judge(lab, queries, config=config):
        assert verdict == "inconclusive" and "20 of the trials of wild diverged" in reason
    hiding, apart = judge(lab, queries, "claim.only=method=good,method=none", config=config)
    assert hiding[0] == "inconclusive" and "its query reads wild" in hiding[2]
    assert apart[0] == "reproduced"


def test_a_stand_in_is_not_mixed_in(lab):
    lab.run("[experiment]\nkind = metric\nrepeats = 3\n[data wine]\nsource = wine\n"
            "[data iris]\nsource = iris\nstands_in_for = USPS\n[method euclidean]\n[claim good]\n"
            "text = Words.\nsql = SELECT value FROM results WHERE metric = 'error'\nbelow = 0.5\n")
    means = lab.rows("SELECT mean FROM summary WHERE metric = 'error' ORDER BY dataset DESC")
    assert lab.rows("SELECT estimate FROM claims ORDER BY claim") == [
        pytest.approx(mean) for mean in means]
