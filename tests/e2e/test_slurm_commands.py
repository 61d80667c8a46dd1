"""run --slurm with stand-ins for Slurm's commands; on_slurm.py has the real ones."""

import json
import subprocess
import sys

import pytest
from conftest import REGRESSION, SWEEP
from slurm_cluster import without_slurm_settings
from test_outside_files import COMPUTED, NAMED, set_up

COMMAND = """
import json, os, sys
name = os.path.basename(sys.argv[0])
options = dict((word[2:] + "=").split("=")[:2] for word in sys.argv[1:])
path = os.path.dirname(sys.argv[0]) + "/queue"
jobs = json.load(open(path))
cluster = options.get("clusters", os.environ.get("SLURM_CLUSTERS"))
if name == "sbatch":
    jobs.append(dict(options, clusters=cluster and cluster.split(",")[-1]))
    json.dump(jobs, open(path, "w"))
    print(str(len(jobs)) + (";" + jobs[-1]["clusters"] if cluster else ""))
if name == "squeue" and not any(name.startswith("SQUEUE_") for name in os.environ):
    for number, job in enumerate(jobs, 1):
        if job["clusters"] == cluster:
            print(number)
if name == "scontrol":
    print(os.environ["CLUSTER_CONFIG"])
"""


@pytest.fixture
def lab(lab):
    for name in "sbatch", "squeue", "scontrol":
        lab.write(f"bin/{name}", f"#!{sys.executable}{COMMAND}").chmod(0o755)
    lab.write("bin/queue", "[]")
    lab.env = dict(without_slurm_settings(lab.env), PATH=f"{lab.folder}/bin:{lab.env['PATH']}",
                   CLUSTER_CONFIG="MaxArraySize            = 1001")
    return lab


def queue(lab):
    return json.loads((lab.folder / "bin/queue").read_text())


@pytest.mark.parametrize("first, later", [
    ({}, {"SQUEUE_STATES": "R", "SQUEUE_PARTITION": "other"}), ({}, {"SLURM_CLUSTERS": "far"}),
    ({"SBATCH_CLUSTERS": "near,far"}, {}), ({"SLURM_CLUSTERS": "far"}, {})])
def test_a_queued_submission_is_seen_whatever_the_variables_say(lab, first, later):
    plain = lab.env
    lab.env = {**plain, **first}
    lab.run(SWEEP, "--slurm", 2)
    tasks, merge = queue(lab)
    assert tasks["clusters"] == merge["clusters"] == ("far" if first else None)
    assert merge["dependency"] == "afterany:1,singleton"
    lab.env = {**plain, **later}
    assert "Nothing is submitted" in lab.run(SWEEP, "--slurm", 2).stderr and len(queue(lab)) == 2


@pytest.mark.parametrize("config, tasks", [
    ("MaxArraySize = 1001", 1000), ("MaxArraySize = 5000", 1100), ("", 1000),
    ("MaxArraySize = 5000\nSchedulerParameters = a,max_array_tasks=300", 300)])
def test_an_array_keeps_within_the_cluster_s_limit(lab, config, tasks):
    lab.env["CLUSTER_CONFIG"] = config
    done = lab.run(REGRESSION + "[method flat]", "--set", "experiment.repeats=1200",
                   "--slurm", 1100)
    assert queue(lab)[0]["array"] == f"1-{tasks}" and f"1200 trials in {tasks} tasks" in done.stdout


def run_jobs(lab, submission):
    for name in "tasks", "merge":
        subprocess.run(["sh", f"{name}.sh"], env=dict(lab.env, SLURM_ARRAY_TASK_ID="1"), check=True,
                       cwd=lab.folder / f"results/results.db.slurm/{submission}")


SUBMIT = ("run", "study", "--set", "experiment.repeats=1", "--slurm", 1)


@pytest.mark.parametrize("case", NAMED)
def test_the_jobs_use_copies_of_the_script_s_files(lab, case):
    command, files, edited, text = NAMED[case]
    set_up(lab, command, {**files, edited: text.format(3)})
    lab.call(*SUBMIT)
    lab.write(f"study/{edited}", text.format(4))
    run_jobs(lab, 1)
    assert lab.means("seconds") == {"mine": 3}
    assert "1 to run" in lab.call(*SUBMIT, "--dry-run").stdout
    lab.write(f"study/{edited}", text.format(3))
    assert "0 to run" in lab.call(*SUBMIT, "--dry-run").stdout


@pytest.mark.parametrize("case", ["name", "import", "grandchild"])
def test_a_file_that_a_job_was_seen_to_read_counts_and_is_copied_from_then_on(lab, case):
    command, files, edited, text = COMPUTED[case]
    set_up(lab, command, {**files, edited: text.format(3)})
    lab.call(*SUBMIT)
    run_jobs(lab, 1)
    assert "0 to run" in lab.call(*SUBMIT, "--dry-run").stdout
    lab.write(f"study/{edited}", text.format(4))
    lab.call(*SUBMIT)
    lab.write(f"study/{edited}", text.format(5))
    run_jobs(lab, 2)
    assert lab.means("seconds") == {"mine": 4}
    assert "1 to run" in lab.call(*SUBMIT, "--dry-run").stdout


def test_a_change_to_a_file_at_an_absolute_path_stops_the_job(lab):
    command, files, _, _ = NAMED["parameter"]
    set_up(lab, command.replace("w/a b", str(lab.write("weights", "3"))), files)
    lab.call(*SUBMIT)
    lab.write("weights", "4")
    with pytest.raises(subprocess.CalledProcessError):
        run_jobs(lab, 1)
    assert "changed since" in (lab.folder / "results/results.db.slurm/1/logs/1.log").read_text()
