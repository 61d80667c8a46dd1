"""The headline, the recorded verdicts, and the distance from published values."""

import csv
import re
import shutil

import pytest

from conftest import PROGRAM, REGRESSION, ROOT

PAPER = REGRESSION.replace("kind =", "paper = Smith (2020)\nkind =") + """
[method polar]
lambda = 0.3, 0.5, 0.7
[claim]
text = Words.
[claim true]
below = 1e6
[claim false]
above = 1e6
why_not = It is too good.
[claim timed]
metric = seconds
below = 1e6
[published polar]
only = method=polar
x = lambda
at = 0.3, 0.5, 0.9
values = 1000, 2000, 3000
"""


def test_each_paper_is_counted_apart_from_times_and_own_claims(lab):
    lab.write("own.ini", REGRESSION.replace("small", "own")
              + "[method flat]\n[claim mine]\ntext = Words.\nbelow = 1e6\n")
    out = lab.run(PAPER, "own.ini").stdout
    assert out.endswith("Smith (2020): 1 reproduced, 1 not reproduced, 0 inconclusive, 0 not run\n")
    assert "On this machine: 1 reproduced" in out and "Beyond the papers: 1 reproduced" in out
    assert lab.call("claims", "-v").stdout.count("It is too good.") == 1


def test_agreement_has_each_published_value_beside_ours(lab):
    lab.run(PAPER)
    columns = "params, mean, ci_low, ci_high"
    ours = lab.rows(f"SELECT {columns} FROM summary WHERE metric = 'test_mse'")[:2]
    assert lab.rows(f"SELECT {columns.replace('mean', 'ours')}, published FROM agreement") == [
        (*ours[0], 1000), (*ours[1], 2000), ('{"lambda":0.9}', None, None, None, 3000)]
    lab.call("report")
    page = (lab.folder / "results/index.html").read_text()
    assert "no result for 1. Of the other 2, ours are within 25% of 0" in page
    assert float(re.search(r"the mean gap is (\S+)\.<", page)[1]) == pytest.approx(1500, rel=0.05)


def test_agreement_keeps_the_values_that_it_cannot_compare(lab):
    lab.run(REGRESSION.replace("repeats = 3", "repeats = 10")
            + "[method flat]\nsolver = online\nepochs = 3\nc = 0.1, 4\n"
            "[published flat]\nonly = method=flat\nx = c\nat = 0.1, 4, 7\nvalues = 1, 2, 3\n")
    diverged = lab.one("SELECT count(*) FROM planned WHERE status = 'diverged'")
    assert 0 < diverged < 10
    assert lab.rows("SELECT method, params ->> 'c', published, ours IS NULL, failed"
                    " FROM agreement") == [
        ("flat", 0.1, 1, 0, 0), ("flat", 4, 2, 1, diverged), ("flat", 7, 3, 1, 0)]
    lab.call("report")
    assert ("Of 3 published values of test_mse, we have no result for 1, trials diverged or failed"
            " for 1. Of the other 1,") in (lab.folder / "results/index.html").read_text()


def test_reproduce_says_where_it_differs_from_the_record(lab):
    lab.program = shutil.copy(PROGRAM, lab.folder)
    shutil.copytree(ROOT / "configs/datasets", lab.folder / "configs/datasets")
    lab.write("configs/smith/one.ini", PAPER)
    lab.call("run", "configs/smith")
    lab.call("claims", "--record", "configs/verdicts.csv")
    assert lab.call("reproduce", "smith").stdout.endswith(
        "All 3 verdicts are those of the recorded full run.\n")
    assert lab.call("reproduce", "smith", "--set", "false.above=-1").stdout.endswith(
        "1 of these 3 verdicts differ from the recorded full run:\n"
        "  small, false: reproduced here, and not reproduced in the record\n")
    assert "left as it is" in lab.call("claims", "--record", "configs/smith/one.ini",
                                       status=2).stderr


def test_the_record_has_every_shipped_claim_and_a_reason_for_each_shortfall():
    with (ROOT / "configs/verdicts.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert {(row["experiment"], row["claim"]) for row in rows} == {
        (f"{config.parent.name}-{config.stem}", name)
        for config in (ROOT / "configs").glob("[bm]*/*.ini")
        for name in re.findall(r"^\[claim (.*)\]", config.read_text(), re.M)}
    assert all(row["why"] for row in rows if row["paper"] and row["verdict"] != "reproduced")
