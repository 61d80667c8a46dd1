"""Reading configs: sweeps, overrides, and refusals before any work."""

import json
import re

import pytest

from conftest import REGRESSION


def planned(lab, config, *arguments):
    out = lab.run(config, "--dry-run", *arguments).stdout
    assert not (lab.folder / "results").exists()
    return [(line.split()[1], json.loads(line[line.index("{"):]))
            for line in out.splitlines() if "{" in line]


def values(cells, key):
    return [params.get(key) for _, params in cells]


def test_lists_and_ranges_sweep_their_product(lab):
    cells = planned(lab, REGRESSION + "[method polar]\nlambda = 0:0.05:1\ntol = 1e-3, 1e-5\n")
    assert [(p["lambda"], p["tol"]) for _, p in cells] == [
        (i / 20, tol) for i in range(21) for tol in (1e-3, 1e-5)]


@pytest.mark.parametrize("text, expected", [
    ("0.3:-0.1:0", [0.3, 0.2, 0.1, 0]),
    ("1e-3:x10:1", [1e-3, 1e-2, 0.1, 1]),
    ("0:0.4:1, 1", [0, 0.4, 0.8, 1]),
    ("1/3, .5", [1 / 3, 0.5]),
])
def test_range_forms(lab, text, expected):
    cells = planned(lab, f"{REGRESSION}[method polar]\nlambda = {text}")
    assert values(cells, "lambda") == expected


def test_a_key_adds_no_trials_where_it_does_not_apply(lab):
    config = REGRESSION + "[method flat]\nsolver = batch, online\nbatch_size = 1, 32\n"
    assert values(planned(lab, config), "batch_size") == [None, 1, 32]
    done = lab.run(config, "--dry-run", "--set", "flat.solver=batch")
    assert "config.ini:12: 'batch_size' has no effect" in done.stderr


def test_the_unnamed_section_gives_defaults_and_use_renames(lab):
    cells = planned(lab, REGRESSION + "[method]\ntol = 0.1\nlambda = 0.2\n[method flat]\n"
                    "[method fixed]\nuse = polar\nlambda = 0\n[METHOD Polar]\n")
    assert [(name, p["tol"], p.get("lambda")) for name, p in cells] == [
        ("flat", 0.1, None), ("fixed", 0.1, 0), ("polar", 0.1, 0.2)]


@pytest.mark.parametrize("section, expected", [
    ("polar", [0.5, 0.25]), ("method polar", [0.5, 0.25]), ("method.polar", [0.5, 0.25]),
    ("method", [0.25, 0.25]),
])
def test_set_names_a_section(lab, section, expected):
    config = REGRESSION + "[method flat]\ntol = 0.5\n[method polar]\n"
    assert values(planned(lab, config, "--set", f"{section}.tol=0.25"), "tol") == expected


def test_the_datas_rank_and_the_models_are_both_kept(lab):
    [(_, params)] = planned(lab, REGRESSION + "[method flat]\nrank = 3\n")
    assert (params["data.rank"], params["rank"]) == (2, 3)


@pytest.mark.parametrize("tail, message", [
    ("[method polar]\nlamda = 1", r":11: unknown key 'lamda'; did you mean 'lambda'"),
    ("[method polar]\ntolerance = 1", r":11: .*did you mean 'tol'"),
    ("[method flat]\nlambda = 1", r":11: unknown key 'lambda'"),
    ("[method polr]", r":10: unknown method 'polr'; did you mean 'polar'"),
    ("[metod flat]", r":10: unknown section 'metod'; did you mean 'method'"),
    ("[method euclidean]", r":10: .*is for kind metric"),
    ("[method flat]\ntol = 1\n  tol = 2", r":12: duplicate key 'tol'; the first is at .*:11"),
    ("[method flat]\n[method flat]", r":11: duplicate section"),
    ("[method flat]\nsolver = onlin", r":11: .*did you mean 'online'"),
    ("[method polar]\nlambda = 1.5", r":11: .*1.5 is above 1"),
    ("[method polar]\nlambda = nan", r":11: .*'nan' is not a number"),
    ("[method polar]\nlambda = 0,05", r":11: .*leading zero"),
    ("[method polar]\nlambda = 0.5, 0.50", r":11: .*listed twice"),
    ("[method polar]\nlambda = 0:0:1", r":11: .*never lead"),
    ("[method polar]\nlambda = 0:1e-9:1", r":11: .*limit of 1000000"),
    ("[method polar]\nlambda = 0:1e-3:1\ntol = 0:1e-3:1", r": .*limit of 1000000"),
    ("[method polar]\nlambda =", r":11: .*empty"),
    ("[method flat]\nrank = 2.5", r":11: .*not a whole number"),
    ("[method flat]\nrank = 7", r":11: rank 7 is above the dimension"),
    ("source = wime\n[method flat]", r":10: .*did you mean 'wine'"),
    ("[method flat]\n[figure f]\ny = test_mes", r":12: .*did you mean 'test_mse'"),
    ("[method flat]\n[figure f]\nx = toll", r":12: .*did you mean 'tol'"),
    ("[method flat]\n[figure f]\nonly = method=polar", r":12: unknown method"),
    ("", r": there is no \[method NAME\]"),
])
def test_a_fault_is_refused_before_any_work(lab, tail, message):
    done = lab.run(REGRESSION + tail, status=2)
    assert re.search(r"config\.ini" + message, done.stderr), done.stderr
    assert not (lab.folder / "results").exists()


@pytest.mark.parametrize("arguments, message", [
    (["--set", "flot.tol=1"], "did you mean 'flat'"),
    (["--set", "flat.tol=x"], "--set flat.tol=x: bad value"),
    (["--set", "tol"], "SECTION.KEY=VALUE"),
    (["--set", "data.train=1e9", "--set", "data.dim=1e6"], "GB of memory"),
    (["-j", "0"], "-j must be"),
    (["--frce"], "--frce"),
    (["absent.ini"], "absent.ini: No such file"),
])
def test_bad_usage_exits_2(lab, arguments, message):
    assert message in lab.run(REGRESSION + "[method flat]", *arguments, status=2).stderr


def test_one_bad_config_stops_a_whole_folder(lab):
    lab.write("all/a.ini", REGRESSION + "[method flat]")
    lab.write("all/deeper/b.ini", REGRESSION + "[method polar]")
    assert "both named 'small'" in lab.call("run", "all", status=2).stderr
    lab.write("all/deeper/b.ini", REGRESSION.replace("name = small\n", "") + "[method polar]")
    lab.call("run", "all", "--set", "polar.lambda=0.3")
    assert lab.rows("SELECT DISTINCT experiment, method FROM results ORDER BY 1") == [
        ("b", "polar"), ("small", "flat")]


def test_list_describes_keys(lab):
    assert "polar" in lab.call("list").stdout
    assert re.search(r"lambda +0\.5", lab.call("list", "polar").stdout)
    assert "neighbours" in lab.call("list", "metric").stdout
