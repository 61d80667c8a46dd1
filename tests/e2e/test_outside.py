"""Methods that run as commands."""

import sys
from pathlib import Path

import pytest

from conftest import ROOT

PYTHON = f"command = {sys.executable} mine.py\n"
METRIC = "[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = iris\n[method euclidean]\n"
HEAD = """\
import json, os, shutil, subprocess, sys, time
os.chdir(sys.argv[1])
task = json.load(open("task.json"))
"""


def script(lab, body):
    lab.write("mine.py", HEAD + body)


def test_an_embedding_is_scored_like_our_own_and_editing_reruns_it(lab):
    script(lab, """
assert task["params"] == {"word": "b c", "size": task["params"]["size"]}
assert sorted(os.listdir()) == [
    "labels.csv", "log", "pairs.csv", "start.csv", "task.json", "test.csv", "train.csv"]
assert len(open("labels.csv").readlines()) == len(open("train.csv").readlines()) <= 75
assert all(line.count(",") == task["dim"] - 1 for line in open("test.csv"))
rows = open("train.csv").readlines() + open("test.csv").readlines()
kept = [",".join(row.strip().split(",")[:task["params"]["size"]]) for row in rows]
open("embedding.csv", "w").write("\\n".join(kept))
""")
    lab.write("data.txt", "1")
    config = METRIC + "[method mine]\n" + PYTHON + "depends = data.txt\nword = b c\nsize = 1:3:4\n"
    lab.run(config + "[figure f]\nx = size\n")
    errors = lab.means("error", "size")
    assert errors["mine", 4] == errors["euclidean", None] < errors["mine", 1]
    assert "0 to run" in lab.run(config).stderr
    for name in "mine.py", "data.txt":
        lab.write(name, (lab.folder / name).read_text() + "\n")
        assert "6 trials, 4 to run" in lab.run(config).stderr
    lab.run(config + "tune = size\n")
    assert lab.means("tuned_size") == {"mine": 4}


@pytest.mark.parametrize("kind, metric, twin", [
    ("regression", "test_mse", "use = flat\nmax_iterations = 0"),
    ("metric", "error", "use = pca"), ("kernel", "nmi", "use = kpca")])
def test_a_factor_is_scored_like_our_own(lab, kind, metric, twin):
    script(lab, 'shutil.copy("start.csv", "factor.csv")\nopen("seconds.txt", "w").write("7")')
    lab.run(f"[experiment]\nkind = {kind}\n[method]\nrank = 2\n[method mine]\n{PYTHON}"
            f"[method twin]\n{twin}\n")
    assert lab.means(metric)["mine"] == lab.means(metric)["twin"]
    assert lab.means("seconds")["mine"] == 7


@pytest.mark.parametrize("body, message", [
    ("1 / 0", "ZeroDivisionError"),
    ("os.abort()", "signal 6"),
    ("pass", "wrote no factor.csv"),
    ('open("factor.csv", "w").write("1,2\\n3,nan\\n")', "factor.csv:2: 'nan' is not a finite"),
    ('open("factor.csv", "w").write("1,2\\n3\\n")', "factor.csv:2: 1 numbers"),
    ('open("factor.csv", "w").write("1,2\\n")', "expected 4 rows"),
    ('open("seconds.txt", "w").write("-5")', "seconds.txt: -5 is negative"),
    ('open("seconds.txt", "w").write("inf")', "seconds.txt:1: 'inf' is not a finite"),
    ('open(__file__, "a").write("\\n")', "changed during the run"),
])
def test_a_fault_fails_that_trial_only(lab, body, message):
    script(lab, 'print("my last words", file=sys.stderr)\n' + body)
    lab.run(METRIC + "[method mine]\n" + PYTHON, status=1)
    assert lab.rows("SELECT method, n, failed FROM summary WHERE metric = 'error'") == [
        ("euclidean", 2, 0), ("mine", 0, 2)]
    kept = lab.one("SELECT min(message) FROM trials WHERE status = 'failed'")
    assert message in kept and ("my last words" in kept or "changed" in message)


def test_shared_keys_reach_it_and_its_own_come_first(lab):
    script(lab, 'shutil.copy("start.csv", "factor.csv")\n'
           'open("seconds.txt", "w").write(str(sum(task["params"].values())))')
    shared = METRIC + "[method]\nepochs = 10\nsize = 5\n"
    lab.run(shared + "[method mine]\n" + PYTHON + "size = 200\n", "--set", "method.extra=3000")
    assert lab.means("seconds", "epochs")["mine", 10] == 3210
    assert "unknown key 'size'" in lab.run(shared + "[method flat]\n", status=2).stderr


def test_only_the_end_of_its_output_is_kept(lab):
    script(lab, 'for _ in range(50):\n    print("x" * 1000000)\n'
           'sys.exit(f"the log has {os.path.getsize(\'log\')} bytes")')
    lab.run(METRIC + "[method mine]\n" + PYTHON, status=1)
    assert lab.one("SELECT min(message) FROM trials WHERE status = 'failed'").endswith(
        "xxx\nthe log has 4000 bytes")


def test_a_child_that_is_left_behind_does_not_hold_up_the_trial(lab):
    script(lab, 'subprocess.Popen(["sleep", "600"])\nshutil.copy("start.csv", "factor.csv")')
    lab.run(METRIC + "[method mine]\n" + PYTHON + "time_limit = 60\n")
    assert lab.rows("SELECT DISTINCT status FROM planned") == [("ok",)]


def test_a_hang_is_stopped_with_all_that_it_started(lab):
    lab.env["TMPDIR"] = str(lab.write("tmp/.keep", "").parent)
    script(lab, 'print("child", subprocess.Popen(["sleep", "600"]).pid, file=sys.stderr)\n'
           "time.sleep(600)")
    lab.run(METRIC + "[method mine]\n" + PYTHON + "time_limit = 3\n", status=1)
    for message, in lab.rows("SELECT message FROM trials WHERE status = 'failed'"):
        assert "time limit of 3 s" in message
        state = Path(f"/proc/{int(message.split()[-1])}/stat")
        assert not state.exists() or state.read_text().split()[2] == "Z"
    assert lab.means("error")["euclidean"] > 0
    assert [path.name for path in (lab.folder / "tmp").iterdir()] == [".keep"]


def test_the_time_limit_holds_for_built_in_methods_too(lab):
    lab.run(METRIC + "[method flat]\nsolver = online\nepochs = 1e9\n",
            "--set", "experiment.time_limit=1", status=1)
    assert lab.rows("SELECT DISTINCT method, status FROM results") == [
        ("euclidean", "ok"), ("flat", "failed")]


def test_a_missing_program_or_file_is_refused_before_any_work(lab):
    assert "config.ini:8: cannot run 'pythn'" in lab.run(
        METRIC + "[method mine]\ncommand = pythn mine.py", status=2).stderr
    assert "config.ini:9:" in lab.run(
        METRIC + "[method mine]\n" + PYTHON + "depends = absent.py", status=2).stderr


def test_the_nca_example_runs(lab):
    lab.call("run", ROOT / "configs/examples/nca.ini", "--set", "experiment.repeats=2",
             "--set", f"nca.command={sys.executable} nca.py", "--set", "nca.max_iter=50")
    assert 0 < lab.means("error")["nca"] < 0.1
    assert lab.rows("SELECT key FROM section_keys WHERE key LIKE 'listed %'") == []
