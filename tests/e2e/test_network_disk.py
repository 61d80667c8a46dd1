"""Databases on a network file system, which network_disk.c simulates."""

import sqlite3
import subprocess
import time
from contextlib import closing

import pytest
from conftest import REGRESSION, ROOT, SWEEP

MANY = REGRESSION.replace("repeats = 3", "repeats = 300") + "[method flat]\n"
COUNT = ("query", "SELECT count(*) FROM trials", "--format", "csv")


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    path = tmp_path_factory.mktemp("disk") / "network_disk.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", ROOT / "tests/e2e/network_disk.c",
                    "-o", path, "-ldl"], check=True)
    return path


@pytest.fixture
def lab(lab, library):
    lab.env.update(LD_PRELOAD=str(library),
                   ASAN_OPTIONS=lab.env.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0")
    return lab


def count(lab):
    return int(lab.call(*COUNT).stdout.split()[-1])


def is_in_wal_mode(lab):
    return (lab.folder / "results/results.db").read_bytes()[18] == 2


@pytest.mark.parametrize("faults", ["maps", "type"])
def test_shards_and_their_merge_equal_a_local_run(lab, faults):
    lab.run(SWEEP, "--db", "local/all.db")
    lab.env["DISK_FAULTS"] = faults
    for shard in "1/2", "2/2":
        lab.run(SWEEP, "--shard", shard)
    lab.call("merge", *lab.folder.glob("results/shards/*"))
    assert lab.views() == lab.views(db="local/all.db") and count(lab) == 12
    assert "learns" in lab.call("claims").stdout
    lab.call("report")


@pytest.mark.parametrize("faults, uses_wal", [("", True), ("maps", False), ("type", False)])
def test_a_run_and_its_readers_do_not_fail_each_other(lab, faults, uses_wal):
    lab.env["DISK_FAULTS"] = faults
    lab.run(MANY, "--set", "experiment.repeats=1")
    # A file in site-packages is not the method's, so it may appear during the run.
    lab.write("slow.sh",
              'while [ ! -e site-packages/go ]; do sleep 0.05; done; '
              'cp "$1/start.csv" "$1/factor.csv"')
    lab.write("config.ini", MANY)
    lab.write("slow.ini", "[experiment]\nkind = regression\nrepeats = 1\n"
                          "[method slow]\ncommand = sh slow.sh")
    run = lab.start("run", "config.ini", "slow.ini", "-j", 2)
    counts = [1]
    try:
        while counts[-1] < 300:
            assert run.poll() is None
            counts.append(count(lab))
        assert counts == sorted(counts) and is_in_wal_mode(lab) == uses_wal
        with closing(sqlite3.connect(lab.folder / "results/results.db")) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT count(*) FROM trials").fetchall()
            lab.write("site-packages/go", "")
            time.sleep(1)
            assert reader.execute("SELECT count(*) FROM trials").fetchall() == [(300,)]
    finally:
        lab.write("site-packages/go", "")
        said = run.communicate()[1]
    assert run.returncode == 0 and count(lab) == 301, said


def test_a_database_that_was_left_in_wal_mode_is_read_whole(lab):
    lab.run(SWEEP)
    subprocess.run(["python3", "-c", "import os, sqlite3\n"
                    "c = sqlite3.connect('results/results.db', isolation_level=None)\n"
                    "c.execute('PRAGMA journal_mode = WAL')\n"
                    "c.execute('DELETE FROM trials WHERE id = (SELECT min(id) FROM trials)')\n"
                    "os._exit(0)"], cwd=lab.folder, check=True)
    assert is_in_wal_mode(lab)
    lab.env["DISK_FAULTS"] = "maps"
    assert count(lab) == 11 and not is_in_wal_mode(lab)


@pytest.mark.parametrize("fault, status, reason", [("crash", -9, ""),
                                                   ("quota", 1, "Disk quota exceeded")])
def test_a_commit_that_is_cut_short_leaves_it_readable(lab, fault, status, reason):
    lab.env["DISK_FAULTS"] = f"maps {fault}"
    lab.run(SWEEP)
    lab.env["DISK_WRITES"] = "40"
    assert reason in lab.run(MANY, status=status).stderr
    assert (lab.folder / "results/results.db-journal").exists()
    del lab.env["DISK_WRITES"]
    assert 12 <= count(lab) < 312
    lab.run(MANY)
    assert count(lab) == 312 and lab.one("PRAGMA integrity_check") == "ok"


def test_without_locks_it_says_so_at_once_and_changes_nothing(lab):
    lab.run(SWEEP)
    before = (lab.folder / "results/results.db").read_bytes()
    lab.env["DISK_FAULTS"] = "locks"
    assert "No locks available" in lab.run(MANY, status=1).stderr
    assert (lab.folder / "results/results.db").read_bytes() == before
