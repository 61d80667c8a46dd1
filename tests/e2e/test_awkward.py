"""Every method on one table of awkward inputs: a right result or a clear error, and no hang."""

import shutil
import subprocess

import numpy as np
import pytest

from conftest import full_size

ROWS = 72
RANDOM = np.random.default_rng(0)
CLASSES = np.arange(ROWS) % 2
# Classes so far apart that every method must part them.
FEATURES = RANDOM.normal(size=(ROWS, 3)) + 12 * CLASSES[:, None]
TWICE = np.arange(ROWS) // 4 * 2 + CLASSES

AWKWARD = {
    "tiny": FEATURES * 1e-12,
    "huge": FEATURES * 1e12,
    "mixed": FEATURES * [1e-12, 1, 1e12],
    "offset": FEATURES + 1e9,
    "duplicates": FEATURES[TWICE],
    "constant": np.column_stack([FEATURES, np.full(ROWS, 0.1), np.zeros(ROWS)]),
    "redundant": np.column_stack([FEATURES, FEATURES, FEATURES.sum(1)]),
    "wide": FEATURES @ RANDOM.normal(size=(3, 90)),
    "one-column": FEATURES[:, :1],
    "missing": np.where(np.arange(ROWS)[:, None] == [5, 18, 31], np.nan, FEATURES),
}


def save(lab, name, features, labels):
    lab.write(f"{name}.csv", "\n".join(",".join([*map(repr, map(float, row)), str(label)])
                                       for row, label in zip(features, labels)))


def run_all(lab, kind, sources, extra="", **options):
    methods = lab.methods(kind)
    return lab.run(f"[experiment]\nkind = {kind}\ntime_limit = 120\n[data]\nsource = "
                   + ", ".join(f"{name}.csv" for name in sources) + "\n" + extra
                   + "".join(f"[method {method}]\n" for method in methods), **options)


def worse_than(lab, metric, limit):
    assert lab.one("SELECT count(*) FROM results WHERE metric = ?", metric) >= len(AWKWARD) - 3
    return lab.rows("SELECT dataset, method, params, status, value FROM results WHERE metric = ?"
                    " AND NOT (status = 'ok' AND value <= ?)", metric, limit)


@pytest.mark.parametrize("kind, extra", [
    ("metric", "scale = standard, none\n"),
    ("kernel", "scale = standard, none\nkernel = linear, gaussian\n"),
])
def test_separate_classes_stay_separate(lab, kind, extra):
    for name, features in AWKWARD.items():
        save(lab, name, features, CLASSES)
    run_all(lab, kind, AWKWARD, extra)
    assert worse_than(lab, "error", 0.1) == []


def test_sgd_approaches_the_minimum(lab):
    for name, features in AWKWARD.items():
        save(lab, name, features, CLASSES)
    run_all(lab, "sgd", AWKWARD, "l2 = 0.01\nsteps = 20000\n")
    assert worse_than(lab, "excess", 0.01) == []


def test_regression_fits_exact_targets(lab):
    """Offsets and missing values change the problem, so they are left out."""
    names = [name for name in AWKWARD if name not in ("offset", "missing", "wide")]
    for name in names:
        features = AWKWARD[name]
        sizes = np.maximum(abs(features).max(0), 1e-300)
        save(lab, name, features, ((features / sizes) ** 2).sum(1))
    run_all(lab, "regression", names)
    assert worse_than(lab, "test_mse", 1e-3) == []


@pytest.mark.parametrize("kind", ["metric", "kernel"])
def test_degenerate_sets_end_without_a_failure(lab, kind):
    names = [f"class {row}" for row in range(ROWS)]
    save(lab, "lonely", FEATURES, [*names[:12], *np.array(["a", "b"])[CLASSES[12:]]])
    save(lab, "one-point", np.ones((ROWS, 3)), CLASSES)
    save(lab, "zero-rows", FEATURES * (np.arange(ROWS) % 3 > 0)[:, None], CLASSES)
    save(lab, "all-lonely", FEATURES, names)
    run_all(lab, kind, ["lonely", "one-point", "zero-rows", "all-lonely"],
            "label = 4\n[constraints]\npairs = 500\n")
    assert lab.rows("SELECT DISTINCT status FROM results") == [("ok",)]


@pytest.mark.parametrize("kind", ["regression", "metric", "kernel", "sgd"])
def test_infinity_is_refused_with_its_line(lab, kind):
    save(lab, "infinite", np.where(np.arange(ROWS)[:, None] == 9, np.inf, FEATURES), CLASSES)
    assert "infinite.csv:10" in run_all(lab, kind, ["infinite"], status=2).stderr


@full_size
@pytest.mark.skipif(not shutil.which("localedef"), reason="needs localedef")
def test_the_locale_changes_nothing(lab):
    subprocess.check_call(["localedef", "-i", "de_DE", "-f", "UTF-8", lab.folder / "de_DE.UTF-8"])
    save(lab, "data", FEATURES, CLASSES)
    seen = []
    for name in "C", "de_DE.UTF-8":
        lab.env.update(LOCPATH=str(lab.folder), LC_ALL=name)
        point = subprocess.check_output(["locale", "decimal_point"], env=lab.env, text=True)
        lab.run("[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = data.csv\n"
                "[method polar]\nlambda = 0.25, 0.5\n[figure f]\nx = lambda\n", f"--db={name}/r.db")
        lab.call("fit", "data.csv", "-o", f"{name}/model")
        seen.append((point, lab.untimed(db=f"{name}/r.db"),
                     lab.call("transform", f"{name}/model", "data.csv").stdout,
                     (lab.folder / name / "figures/config-f.svg").read_text()))
    assert [point for point, *_ in seen] == [".\n", ",\n"] and seen[0][1:] == seen[1][1:]
