"""Times psdlab and a peer on the same arrays, in turn, so that both meet the same noise."""

import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Callable, Mapping

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]
DRIVERS = Path(__file__).resolve().parents[2] / "build/plain/scripts/bench"
ROUNDS = 7


@dataclass
class Timing:
    seconds: float
    result: Array


@dataclass
class Row:
    job: str
    peer: str
    peer_seconds: float
    our_seconds: float
    target: float
    check: str


class Driver:
    """One of the C programs beside this file, given its arrays as raw files."""

    def __init__(self, name: str, arrays: Mapping[str, Array]) -> None:
        self.program = DRIVERS / name
        self.scratch = tempfile.TemporaryDirectory()
        self.folder = Path(self.scratch.name)
        for array_name, array in arrays.items():
            array.tofile(self.folder / array_name)

    def time(self, *arguments: object) -> Timing:
        command = [str(self.program), *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE)
        return Timing(float(done.stdout), np.fromfile(self.folder / "result"))


def time_call(call: Callable[[], Array], repeats: int) -> Timing:
    """The fastest of several calls, in processor time."""
    timings = []
    for _ in range(repeats):
        started = time.process_time()
        result = call()
        timings.append(Timing(time.process_time() - started, result))
    return min(timings, key=lambda timing: timing.seconds)


def in_turn(*sides: Callable[[], Timing], rounds: int = ROUNDS) -> list[Timing]:
    """Each side's median round."""
    table = [[side() for side in sides] for _ in range(rounds)]
    columns: list[list[Timing]] = [list(column) for column in zip(*table)]
    return [sorted(column, key=lambda t: t.seconds)[rounds // 2] for column in columns]
