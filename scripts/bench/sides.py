"""Ways to time one side of a contest: a C driver, a Python call or a whole command.

One thread is timed in processor time, and several in wall time. A driver's or a call's memory is
what it adds to its inputs; a command's is the peak of its largest process."""

import ctypes
import os
import re
import resource
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Mapping, Sequence

import numpy as np
import numpy.typing as npt
from threadpoolctl import threadpool_limits

Array = npt.NDArray[Any]
ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/psdlab"
KIB_IN_MB = 1024 / 1e6
SCRATCH = tempfile.TemporaryDirectory(prefix="psdlab-bench-")


@dataclass
class Timing:
    seconds: float
    megabytes: float
    result: Any


Side = Callable[[int], Timing]  # takes the number of threads


def new_folder() -> Path:
    return Path(tempfile.mkdtemp(dir=SCRATCH.name))


class Driver:
    """One of the C programs beside this file, given its arrays as raw files."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self.program = ROOT / "build/plain/scripts/bench" / name
        self.scratch = tempfile.TemporaryDirectory(dir=SCRATCH.name)
        self.folder = Path(self.scratch.name)
        for array_name, array in arrays.items():
            array.tofile(self.folder / array_name)

    def side(self, *arguments: object) -> Side:
        def run(threads: int) -> Timing:
            printed = subprocess.check_output([self.program, *map(str, arguments)], cwd=self.folder,
                                              env={**os.environ, "BENCH_THREADS": str(threads)})
            seconds, megabytes = map(float, printed.split())
            return Timing(seconds, megabytes, np.fromfile(self.folder / "result"))
        return run


def peak_megabytes() -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * KIB_IN_MB


def call(function: Callable[[], Any], repeats: int = 1) -> Side:
    """The fastest of several calls."""
    def run(threads: int) -> Timing:
        clock = time.process_time if threads == 1 else time.perf_counter
        ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed memory unseen
        Path("/proc/self/clear_refs").write_text("5")  # the peak starts again from here
        before, times = peak_megabytes(), []
        with threadpool_limits(threads):
            for _ in range(repeats):
                result = None
                started = clock()
                result = function()
                times.append(clock() - started)
        return Timing(min(times), peak_megabytes() - before, result)
    return run


def children_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def command(*words: object) -> Side:
    """A whole program, confined to as many cores as threads. The result is what it printed."""
    def run(threads: int) -> Timing:
        clock = children_seconds if threads == 1 else time.perf_counter
        cores = ",".join(map(str, sorted(os.sched_getaffinity(0))[:threads]))
        peak = Path(SCRATCH.name) / "peak"
        # A child's own record of its peak starts from this large process's; GNU time's does not.
        measured = ["taskset", "-c", cores, "time", "-f", "%M", "-o", peak, *words]
        started = clock()
        done = subprocess.run(list(map(str, measured)), capture_output=True, text=True, check=True)
        return Timing(clock() - started, int(peak.read_text()) * KIB_IN_MB, done.stdout)
    return run


def mean_of(sides: Sequence[Side]) -> Side:
    """One side over several data sets: the mean time, the most memory and every result."""
    def run(threads: int) -> Timing:
        timings = [side(threads) for side in sides]
        return Timing(sum(timing.seconds for timing in timings) / len(timings),
                      max(timing.megabytes for timing in timings),
                      [timing.result for timing in timings])
    return run
