"""Which edits to psdlab's own source change a trial's identity."""

import os
import shutil
import subprocess

import pytest
from conftest import ROOT

TARGET = "build/plain/generated/source.inc"


@pytest.fixture
def lab(lab):
    for name in "core", "experiments", "scripts":
        shutil.copytree(ROOT / name, lab.folder / name)
    (lab.folder / "tests").mkdir()
    (lab.folder / "docs").mkdir()
    (lab.folder / "configs").mkdir()
    shutil.copy(ROOT / "build.mk", lab.folder)
    return lab


def digests(lab, *variables):
    """Of the whole source, and of the trials' code."""
    subprocess.run(["make", "-f", "build.mk", TARGET, *variables], cwd=lab.folder, check=True,
                   env={"PATH": os.environ["PATH"]})
    return [line.split()[2] for line in (lab.folder / TARGET).read_text().splitlines()[:2]]


def edit_counts(lab, name, text="/* more */\n"):
    whole, trials = digests(lab)
    path = lab.folder / name
    lab.write(name, (path.read_text() if path.exists() else "") + text)
    new_whole, new_trials = digests(lab)
    assert new_whole != whole
    return new_trials != trials


def test_only_code_that_computes_counts(lab):
    for name in ("core/psdlab.h", "core/psd/polar.c", "experiments/kinds/metric/metric.c",
                 "core/methods/itml.c", "experiments/data/formats/new.c",
                 "core/model/tuning.c", "experiments/plan/load.c", "experiments/new/any.c"):
        assert edit_counts(lab, name), name
    for name in ("experiments/report/report.css", "experiments/report/report.c",
                 "experiments/verdicts/new.c", "experiments/cli/data.c", "experiments/run/slurm.c",
                 "experiments/store/database.c", "experiments/store/views.sql",
                 "core/model/model_write.c"):
        assert not edit_counts(lab, name), name
    assert not edit_counts(lab, "build.mk", "# more\n")


@pytest.mark.parametrize("source", ["moved.c", "other_name.c"])
def test_code_that_a_kind_uses_counts_wherever_it_is(lab, source):
    lab.write("experiments/report/moved.h", "")
    lab.write(f"experiments/report/{source}",
              '#include "report/moved.h"\n#include "store/deep.h"\n')
    lab.write("experiments/store/deep.h", "")
    assert not edit_counts(lab, "experiments/store/deep.c")
    assert edit_counts(lab, "experiments/kinds/metric/metric.c", '#include "report/moved.h"\n')
    assert edit_counts(lab, f"experiments/report/{source}")
    assert edit_counts(lab, "experiments/store/deep.c")


def test_flags_count_if_they_can_change_a_number(lab):
    usual, quiet, fast = (digests(lab, *variables)[1] for variables in (
        [], ["CFLAGS=-O2 -I/elsewhere", "WERROR=1"], ["CFLAGS=-O2 -g -ffast-math"]))
    assert usual == quiet != fast
