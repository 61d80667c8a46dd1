"""The shipped configs show what the paper says they should."""

import os

import pytest

from conftest import ROOT, full_size

CONFIGS = ROOT / "configs/meyer2011"


def assert_drawn(lab, name):
    for suffix, start in [("svg", b"<?xml"), ("png", b"\x89PNG"), ("pdf", b"%PDF"), ("csv", b""),
                          ("gp", b"")]:
        content = (lab.folder / f"results/figures/{name}.{suffix}").read_bytes()
        assert content.startswith(start) and len(content) > 100


def test_figure_3_learning_the_subspace_wins_by_orders_of_magnitude(lab):
    lab.call("run", CONFIGS / "fig3.ini")
    errors = lab.means("train_mse", "lambda")
    assert errors["polar", 0] > 100 * errors["polar", 0.5]
    assert_drawn(lab, "meyer2011-fig3-planes")
    assert_drawn(lab, "meyer2011-fig3-ellipses")


def test_figure_3_puts_the_points_on_the_ellipse(lab):
    lab.call("run", CONFIGS / "fig3.ini", "--set", "polar.lambda=0.5", "--set", "data.noise=0",
             "--set", "data.spectrum=4 3", "--set", "polar.tol=1e-12")
    shape = "SELECT x, y FROM shape_points WHERE shape = ?"
    assert all(4 * x * x + 3 * y * y == pytest.approx(1, abs=1e-3)
               for name in ("projection", "ellipse") for x, y in lab.rows(shape, name))
    assert len(lab.rows(shape, "projection")) == 2000


@full_size
def test_figure_4_fails_only_at_the_ends(lab):
    lab.call("run", CONFIGS / "fig4.ini", "--set", "polar.lambda=0,0.1,0.5,0.9,1",
             "--set", "polar.tol=1e-7",
             # How long a run stays on a plateau depends on rounding, and the paper has no cap.
             "--set", "polar.max_iterations=100000")
    errors, steps = lab.means("test_mse", "lambda"), lab.means("iterations", "lambda")
    floor = lab.means("noise_floor", "lambda")["polar", 0]
    assert errors["polar", 0] > 1000 * floor and errors["polar", 1] > 1000 * floor
    assert all(floor < errors["polar", middle] < 1.3 * floor for middle in (0.1, 0.5, 0.9))
    assert steps["polar", 0.5] < steps["polar", 0.1] and steps["polar", 0.5] < steps["polar", 0.9]
    assert_drawn(lab, "meyer2011-fig4-error")


@full_size
def test_figure_5_reaches_the_noise_floor(lab):
    lab.call("run", CONFIGS / "fig5.ini", "--set", "experiment.repeats=1")
    keys = "solver", "batch_size"
    floors = lab.means("noise_floor", *keys)
    assert len(floors) == 6
    assert all(1 < error / floors[label] < 1.25
               for label, error in lab.means("test_mse", *keys).items())
    assert_drawn(lab, "meyer2011-fig5-error")


@full_size
def test_figure_8_learned_metrics_beat_the_euclidean(lab):
    lab.call("run", CONFIGS / "fig8.ini", "--set", "data.source=wine,iris,balance-scale")
    errors = lab.means("error", "dataset")
    for (method, dataset), error in errors.items():
        assert method not in ("flat", "polar") or error < errors["euclidean", dataset]
    assert_drawn(lab, "meyer2011-fig8-error")


@full_size
def test_figure_6_fixed_ranges_lead_with_few_constraints_and_trail_with_many(lab):
    lab.call("run", CONFIGS / "fig6-right.ini", "--set", "constraints.pairs=300,3000")
    nmi = lab.means("nmi", "pairs", "lambda")
    assert nmi["logdet-kl", 300, None] > nmi["flat", 300, None] > nmi["kpca", 300, None]
    assert nmi["flat", 3000, None] > nmi["logdet-kl", 3000, None]
    assert nmi["polar", 3000, 0.5] > nmi["polar", 3000, 0]
    assert_drawn(lab, "meyer2011-fig6-right-nmi")


@full_size
@pytest.mark.skipif(not os.environ.get("PSDLAB_DATA"), reason="needs the large data sets")
def test_figures_7_and_9_on_the_papers_data(lab):
    lab.env["PSDLAB_DATA"] = os.environ["PSDLAB_DATA"]
    lab.call("run", CONFIGS / "fig7-right.ini", "--set=experiment.repeats=1",
             "--set=method.rank=23")
    nmi = lab.means("nmi", "dataset")
    assert all(nmi[method, "usps-test"] > 0.95 for method in ("flat", "polar"))
    assert nmi["logdet-kl", "usps-test"] == pytest.approx(0.69, abs=0.05)
    assert nmi["kpca", "usps-test"] == pytest.approx(0.553, abs=0.02)
    lab.call("run", CONFIGS / "fig9.ini", "--set=experiment.repeats=1", "--set=data.rank=12")
    errors = lab.means("error", "dataset")
    assert errors["flat", "isolet"] == pytest.approx(1 - 0.932, abs=0.02)
    assert errors["pca", "isolet"] == pytest.approx(1 - 0.744, abs=0.01)
