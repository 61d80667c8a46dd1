"""Kills, full disks, missing programs and other runs."""

import gzip
import os
import random
import re
import resource
import shutil
import signal
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from conftest import PROGRAM, REGRESSION, Lab, full_size

MANY = (REGRESSION.replace("repeats = 3", "repeats = 60")
        + "[method polar]\nlambda = 0.1:0.1:0.9\nsolver = batch\n")
DB = "results/results.db"


def finished(lab):
    """Checks the file, as the next program to open it finds it, and gives its whole trials."""
    if not (lab.folder / DB).exists():
        return set()
    with closing(sqlite3.connect(lab.folder / DB, timeout=30)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        if not database.execute("SELECT count(*) FROM sqlite_schema").fetchone()[0]:
            return set()
        rows = database.execute("SELECT id, (SELECT count(*) FROM measurements WHERE trial = id)"
                                " FROM trials").fetchall()
    assert len({count for _, count in rows}) <= 1
    return {trial for trial, _ in rows}


def processes_in(folder):
    found = []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        try:
            found += [link.parent.name] if link.resolve() == folder else []
        except OSError:
            continue
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@full_size
def test_fifty_kills_lose_nothing_and_change_nothing(lab):
    config = MANY.replace("repeats = 60", "repeats = 600") + "[score]\ncurve = none\n"
    started = time.monotonic()
    lab.run(config, "--db", "whole.db")
    whole = time.monotonic() - started
    started = time.monotonic()
    lab.call("run", "config.ini", "--db", "whole.db", "--dry-run")
    set_up = time.monotonic() - started
    moments, stored, growths = random.Random(1), set(), 0
    for _ in range(50):
        process = lab.start("run", "config.ini")
        time.sleep(moments.uniform(0, 1.5 * set_up + whole / 40))
        process.kill()
        process.communicate()
        wait_until(lambda: not processes_in(lab.folder))
        now = finished(lab)
        assert now >= stored
        growths += now > stored
        stored = now
    assert growths >= 5
    assert f"{5400 - len(stored)} to run" in lab.call("run", "config.ini").stderr
    assert lab.untimed() == lab.untimed(db="whole.db")


def test_a_trial_that_was_counted_survives_a_kill(lab):
    lab.write("config.ini", MANY.replace("repeats = 60", "repeats = 10000"))
    lab.env["TERM"] = "xterm"
    reading, writing = os.openpty()
    process, shown = lab.start("run", "config.ini", stderr=writing), b""
    os.close(writing)
    while len(counts := re.findall(rb"(\d+)/90000 trials", shown)) < 3:
        shown += os.read(reading, 4096)
    process.kill()
    process.communicate()
    os.close(reading)
    assert len(finished(lab)) >= int(counts[-1]) > 0


def test_two_runs_and_a_reader_share_one_database(lab):
    lab.run(MANY, "--db", "alone.db")
    lab.write("other.ini", MANY.replace("small", "other") + "tol = 1e-4\n")
    runs = [lab.start("run", name) for name in ("config.ini", "config.ini", "other.ini")]
    wait_until(lambda: finished(lab))
    counts = []
    while not counts or any(run.poll() is None for run in runs):
        out = lab.call("query", "SELECT count(*) FROM trials", "--format", "csv").stdout
        counts.append(int(out.split()[1]))
    for run in runs:
        err = run.communicate()[1]
        assert run.returncode == 0, err
    assert counts == sorted(counts) and len(finished(lab)) == 1080
    assert set(lab.untimed(db="alone.db")) < set(lab.untimed())


def test_a_full_disk_is_an_error_and_the_run_resumes(lab):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, 1_500_000))

    assert "results.db" in lab.run(MANY, status=1, preexec_fn=small_disk).stderr.splitlines()[-1]
    assert 0 < len(finished(lab)) < 540
    lab.run(MANY)
    lab.run(MANY, "--db", "whole.db")
    assert lab.untimed() == lab.untimed(db="whole.db")
    with open("/dev/full", "w") as full:
        assert "cannot write" in lab.call("query", "SELECT 1", status=1, stdout=full).stderr


def test_a_read_only_folder_can_be_read_and_refuses_a_run():
    """As root, permissions bind only another user, who needs a copy of the program."""
    with tempfile.TemporaryDirectory() as name:
        lab = Lab(Path(name))
        lab.run(REGRESSION + "[method flat]\n")
        lab.program = shutil.copy(PROGRAM, name)
        for path in lab.folder / DB, lab.folder / "results", lab.folder:
            path.chmod(0o555)
        before = (lab.folder / DB).read_bytes()
        user = {"user": 65534} if os.geteuid() == 0 else {}
        assert "flat" in lab.call("query", "SELECT * FROM summary", **user).stdout
        assert "readonly" in lab.call("run", "config.ini", status=1, **user).stderr
        assert "Permission denied" in lab.call("run", "config.ini", "--db", "new/x.db", status=1,
                                               **user).stderr
        assert (lab.folder / DB).read_bytes() == before


def test_without_gnuplot_the_results_are_stored_and_shown(lab):
    config = REGRESSION + "[method flat]\n[figure f]\n[claim c]\ntext = Words.\nabove = -1\n"
    path, lab.env["PATH"] = lab.env["PATH"], str(lab.folder)
    done = lab.run(config, status=1)
    assert "gnuplot" in done.stderr and "stored" in done.stderr and "reproduced" in done.stdout
    lab.env["PATH"] = path
    assert "0 to run" in lab.run(config).stderr
    assert (lab.folder / "results/figures/small-f.svg").exists()


@full_size
def test_a_worker_out_of_memory_fails_one_trial(lab):
    """The limit comes after the estimate, as when another program takes the memory."""
    lab.write("config.ini", "[experiment]\nkind = regression\n[data]\ntrain = 100, 3000000\n"
              "[method flat]\nsolver = online\nepochs = 1e9, 1\nbatch_size = 100\n")
    process = lab.start("run", "config.ini", "-j1")
    wait_until(lambda: len(processes_in(lab.folder)) == 2)
    size = int(Path(f"/proc/{process.pid}/statm").read_text().split()[0]) * resource.getpagesize()
    resource.prlimit(process.pid, resource.RLIMIT_AS, (size + 150_000_000,) * 2)
    [worker] = set(processes_in(lab.folder)) - {str(process.pid)}
    os.kill(int(worker), signal.SIGSEGV)
    err = process.communicate(timeout=120)[1]
    assert process.returncode == 1 and "memory" in err and not processes_in(lab.folder)
    assert lab.rows("SELECT params ->> 'train', params ->> 'epochs' FROM results"
                    " WHERE status = 'ok' AND metric = 'test_mse'") == [(100, 1)]


def small_memory():
    resource.setrlimit(resource.RLIMIT_AS, (600_000_000, 600_000_000))


@full_size
@pytest.mark.parametrize("change, message", [
    ("data.train=1e8", "GB of memory"),
    ("polar.lambda=0:1e-12:1", "limit of 1000000"),
    ("polar.tol=0:1e-5:1", "limit of 1000000"),
])
def test_work_past_a_limit_is_refused_within_a_small_address_space(lab, change, message):
    assert message in lab.run(MANY, "--set", change, status=2, preexec_fn=small_memory).stderr


@full_size
@pytest.mark.parametrize("width, options", [
    (99_000_000, "--method auto"), (5_000_000, "--method sgd"),
    (3_000_000, "--method auto --rank 30"), (9, "--method flat --set pairs=1e9"),
])
def test_a_fit_that_cannot_be_held_is_refused_with_its_estimate(lab, width, options):
    lab.write("a.svm", "".join(f"{i % 2} {1 + i % 7}:1 {width}:1\n" for i in range(400)))
    said = lab.call("fit", "a.svm", "-o", "m", *options.split(), status=2, preexec_fn=small_memory)
    assert "GB of memory, and there are 0.6 GB" in said.stderr
    assert not (lab.folder / "m").exists()


@full_size
@pytest.mark.parametrize("repeated, message", [
    (("1 1:1\n0 100000001:1\n", 1), "limit of 100000000"),
    (("1,", 1_000_001), "limit of 1000000"),
    (("7", 65 << 20), "limit of 64 MiB"),
], ids=["index", "columns", "line"])
def test_a_file_past_a_limit_is_refused_within_a_small_address_space(lab, repeated, message):
    text, times = repeated
    (lab.folder / "a.gz").write_bytes(gzip.compress(text.encode() * times, 1))
    assert message in lab.call("fit", "a.gz", "-o", "m", status=2, preexec_fn=small_memory).stderr


@full_size
def test_the_default_learners_own_arrays_count_in_its_estimate(lab):
    lab.write("a.svm", "".join(f"{i % 2} {1 + i}:1\n" for i in range(65_000)))
    said = lab.call("fit", "a.svm", "-o", "m", "--rank=300", status=2, preexec_fn=small_memory)
    assert "the fit would need" in said.stderr


@full_size
@pytest.mark.parametrize("megabytes, status", [(200, 2), (300, 0), (400, 0)])
def test_a_tight_limit_on_addresses_ends_in_a_model_or_a_refusal(lab, megabytes, status):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (megabytes * 10**6, megabytes * 10**6))

    said = lab.call("fit", "digits", "-o", "m", status=status, preexec_fn=limit).stderr
    assert ("would need" if status else "wrote m") in said
