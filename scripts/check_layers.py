#!/usr/bin/env python3
"""Fails if a folder includes a later one, or if the modules of the library, the readers or the
kinds include each other in a circle."""

import re
import sys
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A folder may include itself and those before it. docs/architecture.md says what each is for.
LAYERS = [f"core/{name}" for name in (
    "base", "psd", "eval", "sgd", "baselines", "auto", "text", "settings", "preprocess", "methods",
    "model")]
LAYERS += [f"experiments/{name}" for name in (
    "common", "io", "data", "fit", "outside", "kinds", "plan", "store", "verdicts", "diff", "run",
    "figures", "report", "cli")]
# Judging and drawing read only the database.
FORBIDDEN = {f"experiments/{name}": ("core/model", "experiments/kinds", "experiments/run")
             for name in ("verdicts", "figures")}
ACYCLIC = ("core/", "experiments/io", "experiments/data", "experiments/kinds")


def layer_of(path: Path) -> str:
    return "/".join(path.parts[:2])


def included(path: Path) -> list[Path]:
    """The project's private headers that a file includes."""
    names = re.findall(r'^#include "(.*/.*\.h)"', (ROOT / path).read_text("utf-8"), re.M)
    return [Path(top, name) for name in names for top in ("core", "experiments")
            if (ROOT / top / name).exists() and not name.startswith("psdlab/")]


def faults() -> list[str]:
    found = []
    uses: dict[Path, set[Path]] = {}
    for file in sorted(file.relative_to(ROOT) for top in ("core", "experiments")
                       for file in (ROOT / top).glob("*/**/*.[ch]")):
        own = layer_of(file)
        if own in ("core/psdlab", "core/python"):
            continue
        if own not in LAYERS:
            found.append(f"{file}: its folder is no layer")
            continue
        allowed = set(LAYERS[:LAYERS.index(own) + 1]) - set(FORBIDDEN.get(own, ()))
        found += [f"{file}: {own} may not include {header}"
                  for header in included(file) if layer_of(header) not in allowed]
        module = file.with_suffix("")
        # A header with no source of its own only shares declarations among several modules.
        if own.startswith(ACYCLIC) and (ROOT / module).with_suffix(".c").exists():
            headers = {header.with_suffix("") for header in included(file)}
            uses.setdefault(module, set()).update(headers - {module})
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as cycle:
        found.append("these include each other: " + ", ".join(map(str, cycle.args[1])))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
