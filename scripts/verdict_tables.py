#!/usr/bin/env python3
"""Writes the verdicts of configs/verdicts.csv into the docs. With --check, only compares."""

import csv
import re
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERDICTS = ["reproduced", "not reproduced", "inconclusive", "not run"]
Row = dict[str, str]


def is_timed(row: Row) -> bool:
    return row["about"] == "this machine"


def by_paper(rows: list[Row]) -> dict[str, list[Row]]:
    papers: dict[str, list[Row]] = {}
    for row in rows:
        if row["paper"] and not is_timed(row):
            papers.setdefault(row["paper"], []).append(row)
    return papers


def table(header: list[str], lines: list[list[str]]) -> str:
    text = "| " + " | ".join(header) + " |\n" + "|---" * len(header) + "|\n"
    return text + "".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def headline(rows: list[Row]) -> str:
    lines = []
    for paper, claims in by_paper(rows).items():
        counts = Counter(row["verdict"] for row in claims)
        lines.append([paper, *(str(counts[verdict]) for verdict in VERDICTS)])
    return table(["paper", *VERDICTS], lines)


def claim_line(row: Row) -> list[str]:
    verdict = row["verdict"] if row["verdict"] == "reproduced" else f"**{row['verdict']}**"
    if row["other_verdict"]:
        verdict += f"; on new data, {row['other_verdict']}"
    found = f"{row['estimate']} [{row['ci_low']}, {row['ci_high']}]" if row["ci_low"] else ""
    return [row["experiment"].split("-", 1)[1], row["text"], verdict, found, row["wanted"],
            row["why"]]


def claim_tables(rows: list[Row]) -> str:
    groups = {**by_paper(rows),
              "On time, on this machine": [row for row in rows if row["paper"] and is_timed(row)]}
    header = ["config", "claim", "verdict", "found", "wanted", "why"]
    return "\n".join(f"### {name}\n\n" + table(header, [claim_line(row) for row in claims])
                     for name, claims in groups.items())


def main() -> int:
    with (ROOT / "configs/verdicts.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    stale = False
    for name, tables in ("README.md", headline(rows)), ("docs/reproduction.md", claim_tables(rows)):
        page = ROOT / name
        before, _, after = re.split("<!-- /?verdicts -->\n", page.read_text(encoding="utf-8"))
        text = f"{before}<!-- verdicts -->\n{tables}<!-- /verdicts -->\n{after}"
        if "--check" not in sys.argv:
            page.write_text(text, encoding="utf-8")
        elif text != page.read_text(encoding="utf-8"):
            print(f"{name} differs from configs/verdicts.csv; run {sys.argv[0]}")
            stale = True
    return int(stale)


if __name__ == "__main__":
    sys.exit(main())
