"""The shipped configs show what the paper says they should."""

import pytest

from conftest import ROOT, full_size

CONFIGS = ROOT / "configs/bach2011"


@full_size
def test_figure_2_follows_the_exact_recursion_and_stays_under_the_theorems(lab):
    lab.call("run", CONFIGS / "fig2.ini", "--set=data.steps=1000", "--set=experiment.repeats=2000",
             "--set=score.per_decade=1")
    for (method, c, alpha, average), excess in lab.means("excess", "c", "alpha", "average").items():
        delta = 1
        for n in range(1, 1001):
            delta = (1 - c * n ** -alpha) ** 2 * delta + (c * n ** -alpha) ** 2
        assert average != "none" or excess == pytest.approx(delta / 2, rel=0.13)
    ratios = lab.rows("""
        SELECT mean / value FROM curves JOIN (
            SELECT method, params, step, avg(value) AS mean FROM curves WHERE metric = 'excess'
            GROUP BY 1, 2, 3) USING (method, params, step)
        WHERE metric IN ('theorem1', 'theorem2')""")
    assert len(ratios) > 30 and all(ratio <= 1 for ratio, in ratios)


@full_size
def test_figure_1_has_the_rates_of_strong_convexity(lab):
    lab.call("run", CONFIGS / "fig1.ini", "--set=data.q=2", "--set=sgd.alpha=0.5,0.7")
    for (_, alpha, average), slope in lab.means("slope", "alpha", "average").items():
        assert slope == pytest.approx(-1 if average == "all" else -alpha, abs=0.2)


def test_figure_3_skips_absent_sets_and_labels_stand_ins(lab):
    done = lab.call("run", CONFIGS / "fig3.ini", "--set=experiment.repeats=2", "--set=data.dim=5",
                    "--set=data.train=2000", "--set=data.steps=2000")
    assert done.stderr.count("make data") == 2
    assert "digits (stand-in for alpha)" in done.stdout
    assert "stand-in" in (lab.folder / "results/figures/bach2011-fig3-excess.svg").read_text()
