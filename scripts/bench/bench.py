"""Measures psdlab beside its peers. Arguments pick jobs by name; for `shapes` see shapes.py."""

import subprocess
import sys
import time
from typing import Callable, Iterator

from threadpoolctl import threadpool_limits

import auto_jobs
import command_jobs
import eval_jobs
import metric_jobs
import output
import reader_jobs
import regression_jobs
import sgd_jobs
import shapes
import svm_jobs
from harness import Contest, MissingData, Row, hold, say_missing

MODULES = (regression_jobs, auto_jobs, metric_jobs, sgd_jobs, eval_jobs, reader_jobs, command_jobs,
           svm_jobs)
JOBS: dict[str, Callable[[], Iterator[Contest]]] = {
    job.__name__: job for module in MODULES for job in module.JOBS}


def run(name: str, rows: list[Row]) -> bool:
    """Adds the job's rows. A job that fails does not cost the others theirs."""
    try:
        for contest in JOBS[name]():
            print(f"{contest.job} [{name}]; quality is {contest.quality.name}", flush=True)
            for row in hold(contest):
                output.show(row)
                rows.append(row)
    except ModuleNotFoundError as missing:
        say_missing(name, missing)
    except MissingData as missing:
        print(f"{name}: skipped; {missing}", file=sys.stderr)
    except subprocess.CalledProcessError as failure:
        print(f"{name}: {failure}\n{failure.stderr or ''}", file=sys.stderr)
        return False
    return True


def main(wanted: list[str]) -> int:
    if wanted[:1] == ["shapes"]:
        return shapes.main(wanted[1:])
    for name in wanted:
        if name not in JOBS:
            print(f"unknown job '{name}'; the jobs are {' '.join(JOBS)}", file=sys.stderr)
            return 2
    output.show_heading()
    rows: list[Row] = []
    started = time.monotonic()
    with threadpool_limits(1):  # for the work off the clock; idle threads would spin
        finished = [run(name, rows) for name in wanted or JOBS]
    if rows:
        output.write_table(rows)
        output.draw(rows)
        met = [row.verdict == "met" for row in rows if row.verdict]
        print(f"\n{sum(met)} of {len(met)} targets met, in {time.monotonic() - started:.0f} s; "
              "see results/bench.csv and results/figures/bench.png")
    return 0 if all(finished) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
