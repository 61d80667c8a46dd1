"""Prints psdlab's speed beside its peers', on one thread each. Arguments pick jobs by name."""

import sys

import auto_jobs
import eval_jobs
import metric_jobs
import regression_jobs
import sgd_jobs
from harness import Row

JOBS = regression_jobs.JOBS + sgd_jobs.JOBS + metric_jobs.JOBS + eval_jobs.JOBS + auto_jobs.JOBS
LINE = "{:<34} {:<22} {:>9} {:>10} {:>7} {:>11}  {}"


def show(row: Row) -> None:
    ratio = row.peer_seconds / row.our_seconds
    verdict = f"{row.target:g}x {'met' if ratio >= row.target else 'MISSED'}"
    print(LINE.format(row.job, row.peer, f"{1e3 * row.peer_seconds:.1f}",
                      f"{1e3 * row.our_seconds:.2f}", f"{ratio:.1f}x", verdict, row.check),
          flush=True)


def main(wanted: list[str]) -> None:
    print(LINE.format("job", "peer", "peer ms", "psdlab ms", "ratio", "target", "check"))
    for job in JOBS:
        if wanted and job.__name__ not in wanted:
            continue
        try:
            for row in job():
                show(row)
        except ModuleNotFoundError as missing:
            print(f"{job.__name__}: skipped; install Python's {missing.name} to run it")


if __name__ == "__main__":
    main(sys.argv[1:])
