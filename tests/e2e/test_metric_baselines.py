"""The metric-learning baselines, run as a user would, with no keys."""

import numpy as np
import pytest

METHODS = ["itml", "lego", "pola", "lmnn"]


@pytest.mark.parametrize("unit", [1e-6, 1, 1e6])
def test_the_defaults_learn_to_ignore_noise_in_any_units(lab, unit):
    random = np.random.default_rng(0)
    labels = np.arange(300) % 4
    features = np.column_stack([labels + random.normal(0, 0.1, 300), random.normal(0, 2, (300, 6))])
    lab.write("mine.csv", "\n".join(",".join([*map(repr, map(float, row * unit)), f"class{label}"])
                                    for row, label in zip(features, labels)))
    lab.run("[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = mine.csv\nscale = none\n"
            + "".join(f"[method {name}]\n" for name in ["euclidean", *METHODS]))
    errors = lab.means("error")
    assert {name for name in METHODS if errors[name] < errors["euclidean"] / 2} == set(METHODS)
