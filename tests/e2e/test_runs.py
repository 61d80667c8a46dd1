"""Running: identity, caching, determinism, statuses and progress."""

import json
import os
import pty
import signal
import time
from pathlib import Path

from conftest import REGRESSION, ROOT

BOTH = REGRESSION + "[method flat]\nsolver = batch, online\n[method polar]\nlambda = 0.3, 0.6\n"
SLOW = REGRESSION + "[method flat]\nsolver = online\nepochs = 1e9\n"
ON_FILE = "[experiment]\nkind = metric\n[data]\nsource = mine.csv\n[method flat]\n"


def test_results_are_bit_identical_for_any_workers_and_order(lab):
    lab.run(BOTH, "-j", "1", "--db", "a.db")
    reordered = "[method polar]\nlambda = 0.6, 0.3\n[method flat]\nsolver = online, batch\n"
    lab.run(REGRESSION + reordered, "-j", "5", "--db", "b.db")
    assert lab.untimed(db="a.db") == lab.untimed(db="b.db")
    assert len(lab.untimed(db="a.db")) > 100


def test_methods_see_the_same_data_and_repeats_do_not(lab):
    lab.run(BOTH)
    floors = "SELECT count(DISTINCT value) FROM results WHERE metric = 'noise_floor'"
    assert lab.one(floors) == 3
    assert lab.rows(floors + " GROUP BY repeat") == [(1,)] * 3
    assert lab.one("SELECT count(DISTINCT round(value, 6)) FROM curves"
                   " WHERE step = 0 AND metric = 'test_mse'") == 3


def test_a_finished_trial_is_never_redone(lab):
    assert "12 trials, 12 to run" in lab.run(BOTH).stderr
    before = lab.rows("SELECT * FROM results")
    assert "12 trials, 0 to run" in lab.run(BOTH).stderr
    assert lab.rows("SELECT * FROM results") == before
    renamed = REGRESSION + "[method mine]\nuse = polar\nlambda = 0.60\ntol = 0.00001\n"
    assert "3 trials, 0 to run" in lab.run(renamed).stderr
    assert "16 trials, 4 to run" in lab.run(BOTH, "--set", "experiment.repeats=4").stderr
    assert "12 trials, 12 to run" in lab.run(BOTH, "--force").stderr


def test_views_show_only_the_latest_run(lab):
    lab.run(BOTH)
    first = lab.untimed()
    lab.run(BOTH, "--set", "experiment.seed=2")
    assert not {row[0] for row in first} & {row[0] for row in lab.untimed()}
    assert lab.one("SELECT count(*) FROM trials") == 24
    assert "0 to run" in lab.run(BOTH).stderr
    assert lab.untimed() == first


def test_identity_follows_the_datas_content_and_not_its_path(lab):
    iris = (ROOT / "configs/datasets/iris.csv").read_text()
    lab.write("mine.csv", iris)
    lab.run(ON_FILE)
    lab.write("copy.csv", iris)
    assert "0 to run" in lab.run(ON_FILE.replace("mine", "copy")).stderr
    lab.write("mine.csv", iris.replace("5.1", "5.2", 1))
    assert "1 to run" in lab.run(ON_FILE).stderr


def test_a_run_records_what_made_it(lab):
    lab.run(BOTH, "--set", "data.noise=0.1")
    [(text, overrides, source, compiler, blas, cpu, finished)] = lab.rows(
        "SELECT config_text, overrides, source_version, compiler, blas, cpu, finished FROM runs")
    assert text == BOTH.lstrip("\n") and json.loads(overrides) == ["data.noise=0.1"]
    assert "OpenBLAS" in blas and compiler and cpu and finished
    assert lab.one("SELECT DISTINCT settings ->> 'source_digest' FROM cells") in source
    assert lab.one("PRAGMA user_version") == 2


def test_divergence_is_a_status_and_stays_in_the_summary(lab):
    config = REGRESSION + "[method flat]\nsolver = online\nc = 0.1, 1e6\n"
    lab.run(config)
    assert lab.rows("SELECT params ->> 'c', n, failed, mean IS NULL FROM summary"
                    " WHERE metric = 'test_mse' ORDER BY 1") == [(0.1, 3, 0, 0), (1e6, 0, 3, 1)]
    assert lab.rows("SELECT DISTINCT status FROM results WHERE value IS NULL") == [("diverged",)]
    assert "0 to run" in lab.run(config).stderr


def test_evaluation_is_off_the_clock(lab):
    """The test set is 5,000 times the training set, and is scored after every iteration."""
    started = time.monotonic()
    lab.run(REGRESSION + "[score]\ncurve = all\n[method flat]\ntol = 0\nmax_iterations = 40\n",
            "--set", "data.test=600000", "--set", "experiment.repeats=1")
    assert lab.means("seconds")["flat"] < (time.monotonic() - started) / 20


def workers_of(process, count):
    for _ in range(1000):
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
        if len(children) == count:
            return [int(child) for child in children]
        time.sleep(0.01)
    raise AssertionError("the workers did not start")


def test_a_killed_worker_fails_one_trial(lab):
    lab.write("config.ini", SLOW + "[method polar]\n")
    process = lab.start("run", "config.ini", "-j", "1", "--set", "experiment.repeats=1")
    os.kill(workers_of(process, 1)[0], signal.SIGKILL)
    assert "killed by signal 9" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert lab.rows("SELECT DISTINCT method, status FROM results") == [
        ("flat", "failed"), ("polar", "ok")]
    assert "1 to run" in lab.call("run", "config.ini", "--dry-run", "--set",
                                  "experiment.repeats=1").stdout


def test_an_interrupt_stops_the_workers_and_says_how_to_resume(lab):
    lab.write("config.ini", SLOW)
    process = lab.start("run", "config.ini", "-j", "2")
    workers = workers_of(process, 2)
    process.send_signal(signal.SIGINT)
    assert "resumes" in process.communicate(timeout=60)[1]
    assert process.returncode == 1
    assert not any(Path(f"/proc/{worker}").exists() for worker in workers)


def test_progress_is_a_bar_on_a_terminal_and_plain_elsewhere(lab):
    done = lab.run(BOTH)
    assert "12/12 trials" in done.stderr and "\r" not in done.stderr and "\033" not in done.stderr
    assert "test_mse" in done.stdout

    lab.write("config.ini", REGRESSION + "[method flat]\nsolver = online\nepochs = 1, 1e9\n")
    lab.env["TERM"] = "xterm"
    ours, theirs = pty.openpty()
    process = lab.start("run", "config.ini", stderr=theirs)
    os.close(theirs)
    seen = b""
    while b"ETA" not in seen:
        seen += os.read(ours, 1000)
    process.terminate()
    process.communicate()
    os.close(ours)
    assert b"\r[####" in seen
