"""run --slurm on a real Slurm. `make test-slurm` runs this file; `make test` does not."""

import os
import re
import shutil
import socket
import struct
import venv
from pathlib import Path

import pytest
from conftest import ON_FILES, SWEEP, Lab
from slurm_cluster import running_cluster, wait_until, without_slurm_settings

HELD = ("--partition", "held")


@pytest.fixture(scope="module")
def cluster():
    with running_cluster() as running:
        yield running


@pytest.fixture
def lab(tmp_path, cluster):
    """In a folder whose name a shell or Slurm would act on."""
    folder = tmp_path / "it's $(touch x) `touch y` %j \"é\""
    folder.mkdir()
    lab = Lab(folder)
    lab.env = dict(without_slurm_settings(lab.env), SLURM_CONF=cluster.config)
    cluster.set_held(True)
    yield lab
    cluster.cancel_all()
    assert not [name for _, _, names in os.walk(tmp_path) for name in names if name in ("x", "y")]


def jobs_of(done):
    return re.findall(r"^job (\d+):", done.stdout, re.MULTILINE)


def log(lab, name, submission=1):
    return (lab.folder / f"results/results.db.slurm/{submission}/logs/{name}.log").read_text()


def pending(lab):
    return lab.one("SELECT count(*) FROM planned WHERE status = 'pending'")


def release(cluster):
    cluster.set_held(False)
    cluster.drain()


def test_the_daemons_listen_on_loopback_alone(cluster):
    ports = re.findall(r"Port=(\d+)", Path(cluster.config).read_text())
    sockets = [line.split() for name in ("tcp", "tcp6") for path in Path("/proc/net").glob(name)
               for line in path.read_text().splitlines()[1:]]
    listening = [local.split(":") for _, local, _, state, *_ in sockets if state == "0A"]
    ours = [socket.inet_ntoa(struct.pack("=I", int(address, 16)))
            for address, port in listening if str(int(port, 16)) in ports]
    assert len(ours) == 2 and all(address.startswith("127.") for address in ours)


def test_a_submission_equals_a_single_run_whatever_is_edited_meanwhile(lab, cluster):
    lab.write_files("study")
    lab.write("study/files.ini", ON_FILES)
    lab.write("study/sweep.ini", SWEEP)
    lab.write("study/set.ini", "[experiment]\nkind = metric\n[data one]\nsource = wine\n"
                               "[data two]\n[method pca]")
    shutil.copy(lab.folder / "study/mine.csv", lab.folder / "given.csv")
    command = ("run", "study", "--set", "two.source=given.csv", "--set", "polar.tol=1e-3")
    lab.call(*command, "--db", "one/all.db")
    done = lab.call(*command, "--slurm", 3, "-j", 2, "--time", 7, "--mem", "300M", *HELD)
    for job, cores in zip(jobs_of(done), (2, 1), strict=True):
        shown = cluster.call("scontrol", "show", "job", job).split()
        assert {"Partition=held", "TimeLimit=00:07:00", "MinMemoryNode=300M",
                f"CPUs/Task={cores}"} <= set(shown)
    assert pending(lab) == 22 and "not merged yet" in lab.call("status").stderr
    assert "Nothing is submitted" in lab.call(*command, "--slurm", 3).stderr
    for name in ("study/files.ini", "study/mine.csv", "study/mine.py", "given.csv"):
        lab.write(name, "spoilt")
    (lab.folder / "study/sweep.ini").unlink()
    release(cluster)
    assert lab.views() == lab.views(db="one/all.db"), log(lab, "1") + log(lab, "merge")
    assert (lab.folder / "results/figures/small-error.png").exists()
    assert lab.rows("SELECT DISTINCT config_path, working_folder, finished NOT NULL FROM runs"
                    " WHERE experiment = 'files'") == [
        (str(lab.folder / "study/files.ini"), str(lab.folder), 1)]
    assert lab.call("runs").stdout.count("--slurm 3") == 3


def test_after_a_lost_task_only_what_is_missing_is_submitted(lab, cluster):
    lab.run(SWEEP, "--db", "one/all.db")
    tasks, _ = jobs_of(lab.run(SWEEP, "--slurm", 3, *HELD))
    cluster.call("scancel", f"{tasks}_2")
    release(cluster)
    assert pending(lab) == 4 and "shard 2/3 is absent" in log(lab, "merge")
    kept = set(lab.rows("SELECT * FROM results"))
    assert "4 trials in 4 tasks" in lab.run(SWEEP, "--slurm", 9).stdout
    cluster.drain()
    assert lab.views() == lab.views(db="one/all.db")
    assert kept < set(lab.rows("SELECT * FROM results"))
    assert not jobs_of(lab.run(SWEEP, "--slurm", 3))


def test_what_a_killed_task_finished_is_kept_though_the_merge_job_is_lost_too(lab, cluster):
    lab.write_files(".")
    lab.write("helper.py", f"""
        import os, time
        ANSWER = 'factor.csv'
        if not os.path.exists({str(lab.folder / 'go')!r}):
            open({str(lab.folder / 'stuck')!r}, 'w')
            time.sleep(100)
        """)
    tasks, merge = jobs_of(lab.run(ON_FILES, "--slurm", 1))
    wait_until((lab.folder / "stuck").exists, "the second trial")
    cluster.call("scancel", merge)
    cluster.call("scancel", "--full", "--signal=KILL", tasks)
    cluster.drain()
    lab.write("go", "")
    lab.write("results/results.db.slurm/1/shards/9.db", "")
    done = lab.call("run", ".", "--slurm", 2)
    assert "never merged" in done.stderr and "Left out" in done.stderr
    assert "7 trials in 2 tasks" in done.stdout
    cluster.drain()
    assert lab.rows("SELECT status, count(*) FROM planned GROUP BY 1") == [("ok", 8)]


def test_a_change_to_a_file_that_is_not_copied_stops_the_tasks(lab, cluster):
    lab.write_files(".")
    data = lab.folder.parent / "shared.csv"
    shutil.copy(lab.folder / "mine.csv", data)
    lab.run(ON_FILES.replace("mine.csv", str(data)), "--slurm", 1, *HELD)
    data.write_text(data.read_text().replace("5.1", "5.2", 1))
    release(cluster)
    assert "changed since the submission" in log(lab, "1") and "8 missing" in log(lab, "merge")


def test_a_script_finds_its_virtual_environment(lab, cluster):
    lab.write_files(".")
    venv.create(lab.folder / "env", symlinks=True)
    [packages] = lab.folder.glob("env/lib/*/site-packages")
    (lab.folder / "helper.py").rename(packages / "helper.py")
    lab.run(ON_FILES.replace("python3", "env/bin/python"), "--slurm", 1)
    cluster.drain()
    assert lab.rows("SELECT DISTINCT status FROM planned") == [("ok",)], log(lab, "1")


def test_a_late_merge_does_not_hide_a_newer_run(lab, cluster):
    lab.run(SWEEP, "--slurm", 1, "--only", "method=polar", *HELD)
    lab.run(SWEEP, "--set", "experiment.seed=2")
    newer = lab.views()
    release(cluster)
    assert lab.views() == newer and "the later run 2" in log(lab, "merge")
    lab.call("runs", "--delete", 2)
    assert lab.rows("SELECT DISTINCT method FROM results") == [("polar",)] and pending(lab) == 6


def test_squeue_s_variables_do_not_hide_a_submission(lab):
    lab.run(SWEEP, "--slurm", 2, *HELD)
    lab.env.update(SQUEUE_STATES="RUNNING", SQUEUE_PARTITION="usual", SQUEUE_NAMES="other")
    assert "Nothing is submitted" in lab.run(SWEEP, "--slurm", 2).stderr


def test_more_tasks_than_an_array_may_have_are_cut_to_that(lab, cluster):
    done = lab.run(SWEEP, "--set", "experiment.repeats=300", "--slurm", 1100, *HELD)
    assert "1200 trials in 20 tasks" in done.stdout
    release(cluster)
    assert lab.one("SELECT count(*) FROM planned WHERE status = 'ok'") == 1200


def test_a_refused_submission_leaves_nothing(lab):
    said = lab.run(SWEEP, "--slurm", 2, "--partition", "none; touch x", status=1).stderr
    assert "sbatch failed" in said and "partition" in said
    assert not list(lab.folder.glob("results/*/*"))
    assert not (lab.folder / "results/results.db").exists()
    lab.write_files(".")
    with open(lab.folder / "mine.csv") as data:
        said = lab.run(ON_FILES.replace("mine.csv", "-"), "--slurm", 2, stdin=data, status=2).stderr
    assert "cannot read a pipe" in said
