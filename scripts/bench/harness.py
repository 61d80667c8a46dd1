"""A job describes contests. This runs their sides in turn, so that all meet the same noise."""

import importlib
import math
import os
import sys
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Callable, Iterator, Optional

from sides import Side, Timing

CORES = len(os.sched_getaffinity(0))
ALL_CORES_TARGET = 2  # a job's own target is for one thread; on all cores it is at most this
PACKAGES = {  # module: its name on conda-forge, and in Debian
    "numpy": ("numpy", "python3-numpy"),
    "scipy": ("scipy", "python3-scipy"),
    "sklearn": ("scikit-learn", "python3-sklearn"),
    "pandas": ("pandas", "python3-pandas"),
    "pyarrow": ("pyarrow", None),
    "mlpack": ("mlpack", None),
}


class MissingData(Exception):
    """Its text says how to get the set."""


@dataclass
class Peer:
    modules: str  # imported before the clock starts; the first names the peer
    setup: str
    side: Side
    target: Optional[float]  # how many times faster psdlab is to be; 0 judges quality alone


@dataclass
class Quality:
    name: str
    of: Callable[[Any], float]  # of a side's result
    enough: Callable[[float, float], bool]  # given ours and the peer's


@dataclass
class Contest:
    job: str
    ours: Side
    peers: list[Peer]
    quality: Quality
    rounds: int = 5
    on_all_cores: Optional[str] = "psdlab uses one thread"  # None runs one thread only
    most_megabytes: float = math.inf


@dataclass
class Row:
    job: str
    peer: str
    threads: int
    seconds: float
    peer_seconds: float
    ratio: float
    target: Optional[float]
    verdict: str
    quality: str
    score: float
    peer_score: float
    megabytes: float
    peer_megabytes: float
    note: str


def say_missing(what: str, missing: ModuleNotFoundError) -> None:
    module = str(missing.name).split(".")[0]
    conda, debian = PACKAGES.get(module, (module, None))
    ways = f"Debian's {debian}, or " if debian else ""
    print(f"{what}: skipped; install {ways}{conda} from conda-forge (name that Python as PYTHON=)",
          file=sys.stderr)


def installed_peers(contest: Contest) -> Iterator[tuple[str, Peer]]:
    for peer in contest.peers:
        try:
            packages = [importlib.__import__(module) for module in peer.modules.split()]
        except ModuleNotFoundError as missing:
            say_missing(f"{contest.job}, beside {peer.setup}", missing)
            continue
        names = [f"{PACKAGES[first.__name__][0]} {first.__version__}" for first in packages[:1]]
        yield " ".join([*names, peer.setup]), peer


def in_turn(sides: list[Side], threads: int, rounds: int) -> list[Timing]:
    """Each side's median round."""
    table = [[side(threads) for side in sides] for _ in range(rounds)]
    return [sorted(column, key=attrgetter("seconds"))[rounds // 2] for column in zip(*table)]


def rows_on(threads: int, contest: Contest, peers: dict[str, Peer]) -> Iterator[Row]:
    sides = [contest.ours, *(peer.side for peer in peers.values())]
    ours, *theirs = in_turn(sides, threads, contest.rounds)
    score = contest.quality.of(ours.result)
    for (name, peer), timing in zip(peers.items(), theirs):
        target = peer.target if threads == 1 else peer.target and min(peer.target, ALL_CORES_TARGET)
        ratio = timing.seconds / ours.seconds
        peer_score = math.nan if timing.result is None else contest.quality.of(timing.result)
        holds = {"speed": ratio >= (target or 0),
                 "quality": contest.quality.enough(score, peer_score),
                 "memory": ours.megabytes <= contest.most_megabytes}
        missed = ", ".join(part for part, held in holds.items() if not held)
        verdict = "" if target is None else f"MISSED {missed}" if missed else "met"
        yield Row(contest.job, name, threads, ours.seconds, timing.seconds, ratio, target, verdict,
                  contest.quality.name, score, peer_score, ours.megabytes, timing.megabytes,
                  "" if threads == 1 else str(contest.on_all_cores))


def hold(contest: Contest) -> Iterator[Row]:
    peers = dict(installed_peers(contest))
    if peers:
        yield from rows_on(1, contest, peers)
    if peers and CORES > 1 and contest.on_all_cores:
        yield from rows_on(CORES, contest, peers)
