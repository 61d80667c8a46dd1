"""status, rerun, runs and list."""

import sqlite3
from contextlib import closing

from conftest import ON_FILES, REGRESSION, ROOT, SWEEP

DB = "results/results.db"


def table(text):
    return [line.split() for line in text.splitlines()[2:]]


def test_status_counts_trials_and_gives_the_failures_messages(lab):
    lab.run(SWEEP + "[method wild]\nuse = flat\nsolver = online\nc = 1e30\n",
            "--only", "method=polar,method=wild")
    lab.write("broken.sh", "printf 'first line\\nsecond \\033[2Jline\\n' >&2; exit 3")
    lab.run("[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = iris\n[method pca]\n"
            "[method mine]\ncommand = sh broken.sh\n", status=1)
    said = lab.call("status").stdout
    assert table(said)[:2] == [["config", "4", "2", "0", "2", "0"],
                               ["small", "15", "6", "3", "0", "6"]]
    assert "mine on iris: 2 failed" in said and "    first line\n    second " in said
    assert "\033" not in said
    trial = lab.one("SELECT min(id) FROM trials WHERE status = 'failed'")
    assert trial in said and "failed again" in lab.call("rerun", trial, status=1).stderr


def test_rerun_uses_the_stored_config_and_changes_nothing(lab):
    lab.write("other.ini", REGRESSION.replace("small", "other") + "[method flat]")
    lab.run(SWEEP, "other.ini", "--set", "polar.tol=1e-3", "--set", "data.noise=0.1, 0.2")
    (lab.folder / "config.ini").unlink()
    before = (lab.folder / DB).read_bytes()
    for trial, in lab.rows("SELECT max(trial) FROM results GROUP BY experiment, method, repeat"):
        numbers = sum(row[0] == trial for row in set(row[:1] + row[5:] for row in lab.untimed()))
        said = lab.call("rerun", trial).stdout
        assert f"all {numbers} numbers" in said and "changed" not in said
    assert (lab.folder / DB).read_bytes() == before
    assert "has no trial 'zz'" in lab.call("rerun", "zz", status=2).stderr


def test_rerun_finds_one_bit_and_tells_of_another_source(lab):
    lab.run(REGRESSION + "[method flat]")
    trial = lab.one("SELECT min(id) FROM trials")
    with closing(sqlite3.connect(lab.folder / DB, isolation_level=None)) as connection:
        connection.execute("UPDATE cells SET settings = json_set(settings, '$.source_digest', 'x')")
        said = lab.call("rerun", trial).stdout
        assert "source has changed since, from x to" in said and "Identical" in said
        connection.execute("UPDATE curve_points SET value = value * (1 + 3e-16) WHERE step = 0")
    assert "test_mse at step 0 was" in lab.call("rerun", trial, status=1).stdout


def test_rerun_tells_of_changed_and_moved_files(lab):
    lab.write_files("study")
    lab.write("study/config.ini", ON_FILES)
    lab.call("run", "study/config.ini")
    trial = lab.one("SELECT min(trial) FROM results WHERE method = 'mine'")
    (lab.folder / "study").rename(lab.folder / "moved")
    assert "--folder" in lab.call("rerun", trial, status=2).stderr
    assert "Identical" in lab.call("rerun", trial, "--folder", "moved").stdout
    (lab.folder / "moved").rename(lab.folder / "study")
    with open(lab.folder / "study/mine.py", "a") as script:
        script.write("# a remark\n")
    said = lab.call("rerun", trial).stdout
    assert "script has changed" in said and "data has" not in said
    rows = (lab.folder / "study/mine.csv").read_text().splitlines()
    lab.write("study/mine.csv", "\n".join(rows[:-37]))
    said = lab.call("rerun", trial, status=1).stdout
    assert "data has changed" in said and "error was" in said


def test_deleting_a_run_brings_back_the_one_before(lab):
    lab.run(SWEEP)
    first, figure = lab.views(), (lab.folder / "results/figures/small-error.csv").read_text()
    lab.run(SWEEP, "--set", "experiment.repeats=5")
    listed = table(lab.call("runs").stdout)
    assert [row[:2] + row[4:7] for row in listed] == [["1", "small", "earlier", "12", "12"],
                                                      ["2", "small", "latest", "20", "8"]]
    assert listed[1][-2:] == ["--set", "experiment.repeats=5"]
    assert "and 8 trials" in lab.call("runs", "--delete", "2").stderr
    assert lab.views() == first and lab.one("SELECT count(*) FROM trials") == 12
    assert (lab.folder / "results/figures/small-error.csv").read_text() == figure
    for wrong in ("2", "x", "0"):
        assert "has no run" in lab.call("runs", "--delete", wrong, status=2).stderr
    lab.call("runs", "--delete", "1", "--db", "absent.db", status=2)
    assert not (lab.folder / "absent.db").exists()


def test_trials_that_another_run_needs_outlive_their_own(lab):
    lab.run(SWEEP)
    lab.run(REGRESSION + "[method polar]\nlambda = 0.3")
    second = lab.views()
    assert "and 9 trials" in lab.call("runs", "--delete", "1").stderr
    assert lab.views() == second and [row[0] for row in table(lab.call("runs").stdout)] == ["2"]
    assert "Identical" in lab.call("rerun", lab.one("SELECT min(id) FROM trials")).stdout
    lab.call("runs", "--delete", "2")
    for name in "runs plans cells slots trials measurements curve_points section_keys".split():
        assert lab.one(f"SELECT count(*) FROM {name}") == 0


def test_list_has_the_data_sets_and_the_shipped_experiments(lab):
    def listed():
        return {row[0]: row[1:] for row in table(lab.call("list").stdout) if row}
    rows = listed()
    assert rows["iris"][:3] == ["150", "4", "yes"] and rows["usps"][2].startswith("no")
    for config in (ROOT / "configs").glob("*/*.ini"):
        assert (f"{config.parent.name}/{config.name}" in rows) == (config.name != "catalogue.ini")
    assert rows["meyer2011/fig4.ini"][0] == "regression"
