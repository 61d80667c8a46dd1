"""Shards and merging."""

import itertools
import shutil
import sqlite3
import struct
import subprocess
from collections import Counter
from contextlib import closing

import pytest
from conftest import REGRESSION, SWEEP, Lab

SGD = """
[experiment]
name = steps
kind = sgd
repeats = 5
[data]
problem = quadratic
[method sgd]
alpha = 0.5, 0.75, 1
"""
SHARDS = ["1.db", "2.db", "3.db"]


def run_shards(lab, config, *arguments):
    for i, name in enumerate(SHARDS, 1):
        lab.run(config, "--shard", f"{i}/3", "--db", name, *arguments)


def ended(lab, db):
    return {trial for trial, in lab.rows("SELECT id FROM trials", db=db)}


def edit(lab, db, sql):
    with closing(sqlite3.connect(lab.folder / db)) as connection, connection:
        connection.execute(sql)


@pytest.mark.parametrize("config", [SWEEP, SGD], ids=["regression", "sgd"])
def test_merged_shards_equal_a_single_run(lab, config):
    lab.run(config, "--db", "one/all.db")
    run_shards(lab, config)
    before = [(lab.folder / name).read_bytes() for name in SHARDS]
    assert not (lab.folder / "figures").exists()
    lab.call("merge", *SHARDS, "--db", "merged/all.db")
    assert lab.views(db="merged/all.db") == lab.views(db="one/all.db")
    assert len(lab.views(db="one/all.db")["curves"]) > 100
    assert [(lab.folder / name).read_bytes() for name in SHARDS] == before
    for figure in (lab.folder / "one/figures").glob("*.csv"):
        assert (lab.folder / "merged/figures" / figure.name).read_text() == figure.read_text()
    assert " 0 to run" in lab.run(config, "--db", "merged/all.db").stderr


def test_shares_are_balanced_and_depend_on_the_trials_alone(lab):
    run_shards(lab, SWEEP)
    shares = [ended(lab, name) for name in SHARDS]
    assert [len(share) for share in shares] == [4, 4, 4] and len(set.union(*shares)) == 12
    for name in SHARDS:
        assert Counter(lab.rows("SELECT method FROM latest_trials", db=name)) == {
            ("flat",): 2, ("polar",): 2}
    swapped = "[method p]\nuse = polar\nlambda = 0.6, 0.3\n[method flat]\nsolver = online, batch\n"
    lab.run(REGRESSION + swapped, "--shard", "2/3")
    assert ended(lab, "results/shards/2-of-3.db") == shares[1]
    lab.run(SWEEP, "--shard", "2/3", "--db", "1.db")
    assert ended(lab, "1.db") == shares[0] | shares[1]


def test_more_shards_than_trials(lab):
    assert "3 trials, 0 to run" in lab.run(REGRESSION + "[method flat]", "--shard", "4/4").stderr
    lab.call("merge", "results/shards/4-of-4.db", status=1)


def test_a_merge_can_be_repeated_in_any_order_and_in_steps(lab):
    run_shards(lab, SWEEP.split("[figure")[0])
    tables = ["SELECT * FROM runs", "SELECT * FROM trials", "SELECT * FROM results"]
    found = []
    for number, order in enumerate(itertools.permutations(SHARDS)):
        lab.call("merge", *order, "--db", f"m{number}.db")
        found.append([lab.rows(sql, db=f"m{number}.db") for sql in tables])
    assert "0 trials added, 12 already" in lab.call("merge", *SHARDS, "--db", "m0.db").stderr
    found.append([lab.rows(sql, db="m0.db") for sql in tables])
    assert all(each == found[0] for each in found)
    lab.call("merge", "3.db", "--db", "half.db", status=1)
    lab.call("merge", "1.db", "--db", "half.db", status=1)
    lab.call("merge", "half.db", "2.db", "--db", "steps.db")
    assert lab.rows(tables[2], db="steps.db") == found[0][2]
    assert lab.one("SELECT count(*) FROM listed_runs", db="steps.db") == 1


def test_each_trial_keeps_the_provenance_of_its_shard(lab):
    run_shards(lab, SWEEP)
    edit(lab, "2.db", "UPDATE runs SET cpu = 'another'")
    lab.call("merge", *SHARDS)
    theirs = lab.rows("SELECT trials.id, shard FROM trials JOIN runs ON runs.id = run"
                      " WHERE cpu = 'another'")
    assert set(theirs) == {(trial, 2) for trial in ended(lab, "2.db")}
    assert "--shard 1,2,3/3" in lab.call("runs").stdout
    assert "Identical" in lab.call("rerun", theirs[0][0]).stdout
    lab.call("runs", "--delete", "1")
    assert lab.one("SELECT (SELECT count(*) FROM runs) + (SELECT count(*) FROM trials)") == 0


def test_missing_trials_and_shards_are_named(lab):
    run_shards(lab, SWEEP)
    said = lab.call("merge", "1.db", "3.db", status=1).stderr
    assert "4 missing, 0 failed and 0 conflicting" in said and "shard 2/3 is absent" in said
    assert all(trial in said for trial in ended(lab, "2.db")) and "shard 1/3" not in said
    assert lab.rows("SELECT verdict FROM claims") == [("not run",)]
    lab.call("merge", "2.db")
    assert lab.rows("SELECT verdict FROM claims") != [("not run",)]


def test_trials_outside_the_filter_are_not_missed(lab):
    run_shards(lab, SWEEP, "--only", "method=polar")
    assert "6 trials added" in lab.call("merge", *SHARDS).stderr


@pytest.mark.parametrize("change, conflicts", [
    ("UPDATE measurements SET value = value + 1 WHERE metric = 'seconds'", 0),
    ("UPDATE curve_points SET seconds = seconds + 1", 0),
    ("UPDATE measurements SET value = value * (1 + 3e-16) WHERE metric = 'test_mse'", 4),
    ("UPDATE curve_points SET value = NULL WHERE step = 0", 4),
    ("DELETE FROM curve_points WHERE step = 0", 4),
    ("UPDATE trials SET status = 'diverged'", 4),
])
def test_a_conflict_is_any_difference_but_time(lab, change, conflicts):
    lab.run(SWEEP)
    stored = lab.rows("SELECT * FROM results")
    lab.run(SWEEP, "--shard", "1/3", "--db", "1.db")
    edit(lab, "1.db", change)
    said = lab.call("merge", "1.db", status=min(conflicts, 1)).stderr
    assert sum(trial in said for trial in ended(lab, "1.db")) == conflicts
    assert lab.rows("SELECT * FROM results") == stored


def test_a_result_beats_a_failure_in_either_order(lab):
    lab.run(SWEEP, "--db", "good.db")
    shutil.copy(lab.folder / "good.db", lab.folder / "bad.db")
    edit(lab, "bad.db", "UPDATE trials SET status = 'failed'")
    assert "12 failed" in lab.call("merge", "bad.db", status=1).stderr
    for name in ("good.db", "bad.db"):
        lab.call("merge", name)
        assert lab.views() == lab.views(db="good.db")


def test_shards_of_different_plans_are_pointed_out(lab):
    lab.run(SWEEP, "--shard", "1/2", "--db", "1.db")
    lab.run(SWEEP, "--shard", "2/2", "--db", "2.db", "--set", "experiment.seed=2")
    said = lab.call("merge", "2.db", "1.db", status=1).stderr
    assert "the views show the later run 2" in said and "6 missing" in said


def test_a_bad_shard_stops_the_merge_before_it_writes(lab):
    lab.run(SWEEP, "--shard", "1/3", "--db", "1.db")
    lab.write("notes.db", "no database, but long enough to have been one" * 9)
    (lab.folder / "link.db").symlink_to("1.db")
    assert "notes.db" in lab.call("merge", "1.db", "notes.db", status=2).stderr
    assert "absent.db" in lab.call("merge", "1.db", "absent.db", status=2).stderr
    assert "both a shard" in lab.call("merge", "1.db", "--db", "link.db", status=2).stderr
    assert not (lab.folder / "results").exists()


@pytest.mark.parametrize("arguments", [
    *(["--shard", text] for text in ("0/3", "4/3", "1", "1/0", "a/b", "1/2/3", "", "-1/2")),
    ["--slurm", "0"], ["--slurm", "2", "--shard", "1/2"], ["--slurm", "2", "--force"],
    ["--mem", "1G"]])
def test_bad_options_exit_2(lab, arguments):
    assert arguments[0] in lab.run(SWEEP, *arguments, status=2).stderr
    assert not (lab.folder / "results").exists()


def test_slurm_needs_sbatch(lab):
    lab.env["PATH"] = str(lab.folder)
    assert "needs Slurm's sbatch" in lab.run(SWEEP, "--slurm", "2", status=2).stderr
    assert "12 to run" in lab.run(SWEEP, "--slurm", "2", "--dry-run").stdout


@pytest.mark.parametrize("key, labels", [("", "a-labels-idx1"), ("labels = d/y", "y")])
def test_a_submissions_scripts_keep_text_as_text_and_use_frozen_labels(tmp_path, key, labels):
    """With an sbatch that only gives an id, so the test runs the scripts itself."""
    lab = Lab(tmp_path / "it's $(touch x) `touch x`\n\"%j\"")
    for name in ("sbatch", "squeue"):
        Lab(tmp_path).write(f"bin/{name}", "#!/bin/sh\necho 7\n").chmod(0o755)
    lab.env.update(PATH=f"{tmp_path}/bin:{lab.env['PATH']}", PSDLAB_DATA="'$(touch x)")
    lab.write("d/a-images-idx3", "").write_bytes(
        struct.pack(">4I", 0x803, 40, 1, 2) + bytes(i * i % 251 for i in range(80)))
    classes = lab.write(f"d/{labels}", "")
    classes.write_bytes(struct.pack(">2I", 0x801, 40) + bytes([0, 1] * 20))
    config = f"[experiment]\nkind = metric\n[data]\nsource = d/a-images-idx3\n{key}\n[method flat]"
    lab.run(config, "--db", "one.db")
    lab.run(config, "--slurm", 1)
    classes.unlink()
    submission = lab.folder / "results/results.db.slurm/1"
    for script in ("tasks.sh", "merge.sh"):
        subprocess.run(["sh", script], cwd=submission, check=True, timeout=60,
                       env=dict(lab.env, SLURM_ARRAY_TASK_ID="1"))
    assert lab.untimed() == lab.untimed(db="one.db") != []
    assert not list(tmp_path.rglob("x"))
