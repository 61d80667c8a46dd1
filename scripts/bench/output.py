"""The rows as a table on the terminal, as results/bench.csv, and as a figure of the ratios."""

import csv
import platform
import re
import subprocess
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from harness import ALL_CORES_TARGET, CORES, Row
from sides import PROGRAM, ROOT

RESULTS = ROOT / "results"
LINE = "  {:<42} {:>7} {:>19} {:>7} {:>6} {:>11} {:>19}  {}"
TERMINALS = {"png": "pngcairo size 1300,{pixels}",
             "svg": "svg size 1300,{pixels} background 'white'",
             "pdf": "pdfcairo size 13in,{inches}in"}


def machine() -> dict[str, str]:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    version = subprocess.check_output([PROGRAM, "--version"], text=True)
    return {"hardware": f"{models[0] if models else platform.machine()}, {CORES} cores",
            "psdlab": "; ".join(version.splitlines()), "python": platform.python_version(),
            "date": date.today().isoformat()}


def show_heading() -> None:
    print(*machine().values(), sep="; ")
    print("Pairs are psdlab / peer. One thread is timed in processor time; all cores in wall time,"
          f" with targets of at most {ALL_CORES_TARGET}x.\nMB is what a call adds to its inputs, or"
          " a whole command's peak.\n")
    print(LINE.format("peer", "threads", "ms", "ratio", "target", "MB", "quality", "verdict"))


def show(row: Row) -> None:
    print(LINE.format(row.peer, row.threads,
                      f"{1e3 * row.seconds:,.1f} / {1e3 * row.peer_seconds:,.1f}",
                      f"{row.ratio:.1f}x", f"{row.target:g}x" if row.target else "",
                      f"{row.megabytes:.0f} / {row.peer_megabytes:.0f}",
                      f"{row.score:.4g} / {row.peer_score:.4g}",
                      f"{row.verdict} ({row.note})" if row.note else row.verdict
                      ).replace("/ nan", "/ -"), flush=True)


def write_table(rows: list[Any], name: str = "bench.csv") -> None:
    context = machine()
    records = [{**asdict(row), **context} for row in rows]
    draft = RESULTS / f"{name}.new"
    with draft.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(records)
    draft.replace(RESULTS / name)


def draw(rows: list[Row]) -> None:
    rows = [row for row in rows if row.target != 0] or rows
    lines = list(dict.fromkeys((row.job, row.peer) for row in rows))
    points = [f'{lines.index((row.job, row.peer))} "{row.job}: {row.peer}" {row.threads} '
              f'{row.ratio} {row.target or "NaN"}' for row in rows]
    pixels = 140 + 24 * len(lines)
    (RESULTS / "figures").mkdir(exist_ok=True)
    for extension, terminal in TERMINALS.items():
        draft = RESULTS / f"figures/bench.{extension}.new"
        script = [f"set terminal {terminal.format(pixels=pixels, inches=pixels / 100)} noenhanced",
                  f"lines = {len(lines)}", "$rows << END", *points, "END",
                  Path(__file__).with_name("ratios.gp").read_text()]
        draft.write_bytes(subprocess.check_output(["gnuplot"], input="\n".join(script).encode()))
        draft.replace(draft.with_suffix(""))
