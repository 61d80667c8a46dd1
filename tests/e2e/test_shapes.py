"""Defaults on data that is very wide, very tall or sparse."""

import numpy as np
import pytest

from test_kinds import save


def config(kind, methods, data=""):
    return f"[experiment]\nkind = {kind}\nrepeats = 2\n[data]\nsource = mine\n{data}\n{methods}\n"


def save_classes(lab, rows, dim):
    labels = np.arange(rows) * 3 // rows
    features = np.random.default_rng(0).normal(size=(rows, dim))
    features[:, :2] += 2 * labels[:, None]
    save(lab, "mine", features, labels)


@pytest.mark.parametrize("method", ["affine-invariant", "log-euclidean"])
def test_the_span_of_wide_rows_gives_the_neighbours_of_full_rank(lab, method):
    save_classes(lab, 36, 25)
    lab.run(config("metric", f"[method {method}]\nrank = auto, full\nsolver = batch\n"
                             "max_iterations = 8\ntol = 0\n[score]\ncurve = all"))
    curves = [lab.rows("SELECT repeat, step, value FROM curves WHERE params ->> 'rank' = ?", rank)
              for rank in ("auto", "full")]
    assert curves[0] == curves[1] and len({value for *_, value in curves[0]}) > 2
    save_classes(lab, 12, 3000)
    assert "rank 11" in lab.call("fit", "mine", "-o", "m", "--method", method).stderr


def test_auto_gets_sparse_rows_unhashed(lab):
    """Each class has three words of its own."""
    random = np.random.default_rng(0)
    lab.write("mine", "\n".join(
        f"{i % 3} {1 + 3 * (i % 3) + i // 3 % 3}:1 {random.integers(10, 900_000)}:1"
        for i in range(150)))
    said = lab.run(config("metric", "[method auto]\nrank = 2, 3\ntune = rank")).stderr
    assert "hashed" not in said and lab.means("error") == {"auto": 0}
    said = lab.run(config("metric", "[method auto]\nrank = 2, 3\ntune = rank\n[method pca]")).stderr
    assert "pca needs dense rows" in said and "2 to run" in said


def test_lmnn_learns_from_a_random_part_of_a_sorted_file(lab):
    save_classes(lab, 600, 8)
    factors = []
    for rows in "90", "600", "all":
        said = lab.call("fit", "mine", "-o", "m", "--method=lmnn", f"--set=rows={rows}").stderr
        assert ("learned from 90 random rows" in said) == (rows == "90")
        text = (lab.folder / "m").read_text().split("features 8\n")[1]
        factors.append(np.loadtxt(text.splitlines()[:8])[:, 3:])
    assert np.array_equal(factors[1], factors[2]) and not np.allclose(factors[0], factors[2])
    weights = np.linalg.norm(factors[0], axis=1)
    assert weights[:2].mean() > weights[2:].mean()


def test_a_slow_default_is_announced(lab):
    def said(kind, methods, data=""):
        return lab.run(config(kind, methods, data), "--dry-run").stderr

    save_classes(lab, 1040, 510)
    assert "config.ini:7: itml gets rank 510 by default" in said("metric", "[method itml]")
    assert "needs full rank, here 510" in said("regression", "[method log-euclidean]")
    assert "flat gets rank 510 by default" in said("regression", "[method flat]")
    assert "hours" not in (said("metric", "[method itml]\nrank = 510\n[method pca]\n[method auto]")
                           + said("metric", "[method itml]", "rank = 510")
                           + said("regression", "[method flat]\nrank = 5"))
    save_classes(lab, 40_002, 2)
    assert "lmnn compares all pairs of 20001 rows" in said("metric", "[method lmnn]")
    assert "hours" not in said("metric", "[method lmnn]\nrows = 1000\n[method flat]")
