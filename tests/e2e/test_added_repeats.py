"""Repeats that undecided claims add, and controls."""

import pytest

from conftest import ROOT

# At step 100 the errors are about 0.05 c/2, and their standard deviation is as large.
BUDGETED = """
[experiment]
name = close
kind = sgd
repeats = 10
repeat_budget = 1000
[data]
problem = quadratic
steps = 100
[method sgd]
c = 0.5, 1, 1.5, 1e-9
[claim]
text = Words.
[claim clear]
this = c=0.5
below = c=1e-9
control = data.theta0=0
[claim close]
this = c=1
near = 0.0263
margin = 30%
control = data.noise=2
"""


def repeats(lab, **options):
    return dict(lab.rows("SELECT params ->> 'c', n FROM summary WHERE metric = 'excess'",
                         **options))


def test_only_the_undecided_settings_get_more_repeats(lab):
    assert "more trials, for undecided claims" in lab.run(BUDGETED).stderr
    counts = repeats(lab)
    assert counts.pop(1) in (80, 160, 320, 640) and set(counts.values()) == {10}
    assert lab.rows("SELECT DISTINCT verdict FROM claims") == [("reproduced",)]
    again = lab.run(BUDGETED).stderr
    assert " 0 to run" in again and "more trials" not in again
    total = lab.one("SELECT count(*) FROM trials")
    lab.run(BUDGETED, "--force")
    assert lab.one("SELECT count(*) FROM trials WHERE run = 3") == total


def test_the_budget_is_spent_and_no_more(lab):
    lab.run(BUDGETED, "--set", "close.margin=0.1%", "--set", "experiment.repeat_budget=50")
    assert repeats(lab)[1] == 50
    assert lab.one("SELECT verdict FROM claims WHERE claim = 'close'") == "inconclusive"
    lab.run(BUDGETED, "--set", "experiment.repeats=3")
    assert set(repeats(lab).values()) == {3}
    assert "below the 10 repeats" in lab.run(BUDGETED, "--set", "experiment.repeat_budget=5",
                                             status=2).stderr


def test_the_result_is_the_same_however_the_work_is_shared(lab):
    lab.run(BUDGETED, "-j1", "--db", "one/r.db")
    lab.run(BUDGETED, "-j3", "--db", "three/r.db")
    lab.run(BUDGETED, "--set", "experiment.repeats=1000", "--db", "ahead/r.db")
    lab.run(BUDGETED, "--db", "ahead/r.db")
    for shard in "123":
        lab.run(BUDGETED, "--shard", f"{shard}/3", "--db", f"{shard}.db")
    lab.call("merge", "1.db", "2.db", "3.db", "--db", "merged/r.db")
    lab.call("merge", "one/r.db", "--db", "copied/r.db")
    for folder in "three", "ahead", "merged", "copied":
        assert lab.views(db=f"{folder}/r.db") == lab.views(db="one/r.db")


def test_a_merge_that_cannot_add_the_repeats_says_so(lab):
    lab.write("mine.csv", (ROOT / "configs/datasets/iris.csv").read_text())
    lab.run("[experiment]\nkind = metric\nrepeats = 2\nrepeat_budget = 8\n[data]\n"
            "source = mine.csv\n[method euclidean]\n[claim c]\ntext = Words.\nbelow = 0.06\n",
            "--shard", "1/1", "--db", "1.db")
    (lab.folder / "mine.csv").rename(lab.folder / "away.csv")
    assert "needs more repeats" in lab.call("merge", "1.db", status=1).stderr
    assert lab.one("SELECT verdict FROM claims") == "not run"
    (lab.folder / "away.csv").rename(lab.folder / "mine.csv")
    lab.call("run", "config.ini")
    assert lab.one("SELECT verdict FROM claims") == "inconclusive"


def test_claims_on_time_add_no_repeats(lab):
    lab.run(BUDGETED, "--set", "close.metric=seconds", "--set", "close.near=1e-7")
    assert set(repeats(lab).values()) == {10}


def test_controls_run_outside_the_views(lab):
    lab.run(BUDGETED)
    views, runs = lab.views(), lab.call("runs").stdout
    assert "Under the controls: 0 reproduced" in lab.call("claims", "--controls", "--strict").stdout
    assert (lab.views(), lab.call("runs").stdout) == (views, runs)
    assert "trials in" not in lab.call("claims", "--controls").stderr
    lab.call("report")
    assert "Under its control" in (lab.folder / "results/index.html").read_text()


@pytest.mark.parametrize("control, status, message", [
    ("data.noise=1.001", 1, "1 claims are reproduced under their controls"),
    ("sgd.c=7", 1, "1 controls could not be judged"),
    ("experiment.repeats=1", 1, "1 controls could not be judged"),
    ("sgd.c=soon", 2, "the control of close, clear: --set sgd.c=soon"),
])
def test_a_control_that_does_not_bite_is_an_error(lab, control, status, message):
    lab.run(BUDGETED, "--set", f"clear.control={control}")
    assert message in lab.call("claims", "--controls", status=status).stderr


def test_shuffled_labels_leave_nothing_to_learn(lab):
    lab.run("[experiment]\nkind = metric\nrepeats = 10\n[data]\nsource = iris\n"
            "shuffle_labels = no, yes\n[method euclidean]\n")
    errors = lab.means("error", "shuffle_labels")
    assert errors["euclidean", "no"] < 0.1 and 0.55 < errors["euclidean", "yes"] < 0.78


def test_every_shipped_claim_has_a_control():
    for config in (ROOT / "configs").glob("[bm]*/*.ini"):
        sections = config.read_text().split("\n[")
        shared = any(text.startswith("claim]") and "\ncontrol =" in text for text in sections)
        assert all(shared or "\ncontrol =" in text
                   for text in sections if text.startswith("claim ")), config
