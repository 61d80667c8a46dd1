"""Learning on users' data: scores that hold on new data, odd numbers, and the vote."""

import csv
import io
import re
import shlex

import numpy as np
import pytest
from sklearn import metrics

from conftest import full_size


def write(lab, name, rows, labels, names=None):
    names = names or [f"x{j}" for j in range(len(rows[0]))]
    lines = [",".join([*map(str, row), str(label)]) for row, label in zip(rows, labels)]
    lab.write(name, "\n".join([",".join([*names, "class"]), *lines]))
    return name


def blobs(count, seed, gap=2.5):
    """Two classes, which differ in two of four columns."""
    random = np.random.default_rng(seed)
    labels = random.integers(2, size=count)
    return random.normal(size=(count, 4)) + gap * np.outer(labels, [1, 0.5, 0, 0]), labels


def accuracy(lab, training, test, *options):
    lab.call("fit", write(lab, "train.csv", *training), "-o", "m", *options)
    return np.mean(np.array(lab.call("predict", "m", write(lab, "test.csv", *test)).stdout.split(),
                            int) == test[1])


def held_out(said):
    """The accuracies of the model, the Euclidean distance and the majority class."""
    [line] = [line for line in said.splitlines() if "held-out rows it gets" in line]
    return [float(number) / 100 for number in re.findall(r"([\d.]+)%", line)]


def table(text):
    header, *rows = csv.reader(io.StringIO(text))
    return header, rows


USELESS = {
    "p-values": lambda random, count: 10 ** random.uniform(-120, 0, count),
    "huge range": lambda random, count: 10 ** random.uniform(0, 100, count),
    "cauchy": lambda random, count: random.standard_cauchy(count) ** 3,
    "rounding": lambda random, count: random.choice([0.3, 0.1 + 0.2], count),
    "fill value": lambda random, count: np.where(random.random(count) < 0.1, 1e20,
                                                 random.normal(size=count)),
    "rare": lambda random, count: (random.random(count) < 0.01) * 1e9,
}


@pytest.mark.parametrize("method", [pytest.param("auto", marks=full_size), "flat", "sgd"])
@pytest.mark.parametrize("oddity", [*USELESS, "huge cell", "sentinel", "common sentinel",
                                    "common code"])
def test_a_useless_column_or_a_spoilt_cell_costs_at_most_two_points(lab, method, oddity):
    options = "--method", method, "--set", "validate=no"
    training, test = blobs(400, 1), blobs(1500, 2)
    clean = accuracy(lab, training, test, *options)
    random = np.random.default_rng(3)
    if oddity in USELESS:
        training, test = ((np.c_[rows, USELESS[oddity](random, len(rows))], labels)
                          for rows, labels in (training, test))
    else:
        spoilt = slice(0, 12) if "common" in oddity else 7
        training[0][spoilt, 0] = {"huge cell": 2e19, "common code": -999}.get(oddity, -99999)
    assert accuracy(lab, training, test, *options) >= clean - 0.02


def test_a_regression_follows_a_heavy_tail_but_not_a_sentinel(lab):
    random = np.random.default_rng(4)
    rows = np.c_[random.lognormal(0, 1.5, 3000), random.normal(size=3000)]
    targets = rows @ [1, 5]
    rows[7, 1] = 99999
    said = lab.call("fit", write(lab, "a.csv", rows, targets), "-o", "m", "--method", "sgd",
                    "--loss", "squared").stderr
    assert "count as missing: 1" in said
    result = lab.call("predict", "m", write(lab, "b.csv", [[200, 2], [1, 1e9]], [0, 0]))
    assert [float(x) for x in result.stdout.split()] == pytest.approx([210, 1], rel=0.01, abs=0.3)
    assert "count as missing: 1" in result.stderr


def test_copies_of_a_row_stay_in_one_fold(lab):
    random = np.random.default_rng(5)
    order = random.permutation(np.repeat(np.arange(80), 6))
    data = write(lab, "a.csv", random.normal(size=(80, 5))[order], (np.arange(80) % 2)[order])
    said = lab.call("fit", data, "-o", "m").stderr
    assert "400 of the 480 rows are copies" in said
    assert held_out(said)[0] < 0.65
    out = lab.call("compare", data, "--methods", "auto,euclidean").stdout
    assert all(error > 0.35 for error in lab.means("error").values())
    assert "No method clearly beats" in out and "reproduced" not in out
    assert held_out(lab.call("fit", data, "-o", "m", "--set", "copies=apart").stderr)[0] > 0.9


@full_size
def test_on_copied_noise_fit_seldom_claims_to_have_learnt(lab):
    """At a level of 5%, over 4 claims in 30 have a chance of 2%."""
    random, claims = np.random.default_rng(0), 0
    order = np.repeat(np.arange(60), 4)
    for _ in range(30):
        data = write(lab, "a.csv", random.normal(size=(60, 4))[order], order % 2)
        said = lab.call("fit", data, "-o", "m", "--method", "euclidean").stderr
        claims += "learnt nothing" not in said
    assert claims <= 4


@pytest.mark.parametrize("rows, columns, ones, times", [
    (500, 20, 0.5, 2), (100, 12, 0.5, 5), (100, 40, 0.05, 5)])
def test_copies_are_found_among_bits(lab, rows, columns, ones, times):
    random = np.random.default_rng(1)
    order = np.repeat(np.arange(rows), times)
    bits = (random.random((rows, columns)) < ones).astype(int)
    data = write(lab, "a.csv", bits[order], random.integers(0, 2, rows)[order])
    said = lab.call("fit", data, "-o", "m", "--method", "euclidean").stderr
    assert "are copies" in said and held_out(said)[0] < 0.65


@pytest.mark.parametrize("rows, columns, values", [
    (200, 12, 2), (2000, 4, 3), (2000, 5, 8), (1000, 3, 30), (1000, 20, 2)])
@pytest.mark.parametrize("spelling", ["{}", "v{}"])
def test_rows_that_are_equal_by_chance_are_no_copies(lab, rows, columns, values, spelling):
    shares = 1 / np.arange(1, values + 1) ** 2
    cells = np.random.default_rng(2).choice(values, (rows, columns), p=shares / shares.sum())
    data = write(lab, "a.csv", np.vectorize(spelling.format)(cells), cells[:, 0] + cells[:, 1] > 0)
    said = lab.call("fit", data, "-o", "m", "--method", "euclidean", "--group", "none").stderr
    assert "are copies" not in said


def test_a_column_named_as_a_subject_is_the_group_even_if_its_labels_vary(lab):
    random = np.random.default_rng(7)
    patients = np.repeat(np.arange(40), 10)
    rows = random.normal(size=(40, 5))[patients] + 0.05 * random.normal(size=(400, 5))
    labels = (random.random(40) < 0.5)[patients] ^ (random.random(400) < 0.15)
    data = write(lab, "a.csv", np.c_[patients, rows], labels, ["patient", *"abcde"])
    said = lab.call("fit", data, "-o", "m").stderr
    assert "rows of 5 features" in said and held_out(said)[0] < 0.7


def test_groups_that_hold_whole_classes_give_no_accuracy(lab):
    data = write(lab, "a.csv", *blobs(100, 1))
    said = lab.call("fit", data, "-o", "m", "--group", "label").stderr
    assert "no held-out score" in said and "learnt nothing" not in said
    assert "recall_at" in lab.call("compare", data, "--group", "label", status=2).stderr


def test_a_class_that_most_folds_lack_still_counts_in_the_balanced_error(lab):
    labels = np.array([0, 1] * 100 + [2, 2])
    rows = np.random.default_rng(8).normal(size=(202, 2)) + 20 * (labels[:, None] == 1)
    write(lab, "a.csv", rows, labels)
    lab.run("[experiment]\nkind = metric\n[data]\nsource = a.csv\nfolds = 5\n[method euclidean]\n")
    assert lab.means("balanced_error")["euclidean"] == pytest.approx(1 / 3)


def test_ranking_a_rare_class_is_learning_and_so_is_a_regression_with_one_bad_cell(lab):
    random = np.random.default_rng(9)
    rows = random.normal(size=(1000, 3))
    rare = write(lab, "a.csv", rows, rows[:, 0] + random.normal(size=1000) > 2.4)
    assert "learnt nothing" not in lab.call("fit", rare, "-o", "m", "--method", "sgd").stderr
    targets = rows[:400] @ [1, 2, 0]
    rows[7, 1] = 99
    spoilt = write(lab, "b.csv", rows[:400], targets)
    assert "learnt nothing" not in lab.call("fit", spoilt, "-o", "m", "--method", "sgd").stderr


@pytest.mark.parametrize("options", [[], pytest.param(["--group", "patient"], marks=full_size)])
def test_a_patients_rows_stay_in_one_fold(lab, options):
    random = np.random.default_rng(6)
    patients = random.permutation(np.repeat(np.arange(60), 8))
    rows = random.normal(size=(60, 5))[patients] + 0.05 * random.normal(size=(480, 5))
    data = write(lab, "a.csv", np.c_[[f"P{number}" for number in patients], rows],
                 random.permutation(np.arange(60) % 2)[patients], ["patient", *"abcde"])
    for method in "auto", "sgd":
        said = lab.call("fit", data, "-o", "m", "--method", method, *options).stderr
        assert "rows of 5 features" in said and held_out(said)[0] < 0.68
    lab.call("compare", data, "--methods", "auto,euclidean", *options)
    assert all(error > 0.32 for error in lab.means("error").values())


def test_tuning_keeps_groups_together_too(lab):
    """Full rank recalls each patient, but on new patients only the first direction helps."""
    random = np.random.default_rng(7)
    patients = np.repeat(np.arange(100), 6)
    centres = random.normal(size=(100, 40))
    centres[:, :8] = centres[:, :1] + 0.5 * random.normal(size=(100, 8))
    rows = centres[patients] + 0.01 * random.normal(size=(600, 40))
    data = write(lab, "a.csv", np.c_[patients, rows], (centres[:, 0] > 0)[patients],
                 ["patient", *(f"x{j}" for j in range(40))])
    options = "-o", "m", "--method", "pca", "--set", "rank=1,40", "--set", "tune=rank"
    assert "rank = 1" in lab.call("fit", data, *options, "--group", "patient").stderr
    assert "rank = 40" in lab.call("fit", data, *options, "--group", "none", "--ignore", 1).stderr


def test_rows_that_are_equal_by_chance_are_no_copies_and_all_vote(lab):
    random = np.random.default_rng(8)
    rows = random.integers(3, size=(1500, 2))
    labels = (rows.sum(1) % 2) ^ (random.random(1500) < 0.3)
    said = lab.call("fit", write(lab, "a.csv", rows, labels), "-o", "m").stderr
    assert "copies" not in said and held_out(said)[0] == pytest.approx(0.7, abs=0.05)
    assert lab.call("predict", "m", "a.csv").stdout.split() == [str(x) for x in rows.sum(1) % 2]


@pytest.mark.parametrize("count", [300, pytest.param(6000, marks=full_size)])
def test_the_held_out_score_is_that_of_new_rows(lab, count):
    (rows, labels), test = blobs(count, 9, gap=1.5), blobs(3000, 10, gap=1.5)
    said = lab.call("fit", write(lab, "a.csv", rows, labels), "-o", "m").stderr
    ours, euclidean, majority = held_out(said)
    assert ours == pytest.approx(accuracy(lab, (rows, labels), test), abs=0.06)
    assert euclidean == pytest.approx(ours, abs=0.06) and majority == pytest.approx(0.5, abs=0.08)
    assert "learnt nothing" not in said


def test_the_weighted_vote_is_the_documented_formula(lab):
    (rows, labels), (queries, truth) = blobs(150, 11, gap=1), blobs(60, 12, gap=1)
    lab.call("fit", write(lab, "a.csv", rows, labels), "-o", "m", "--method", "euclidean",
             "--set", "scale=none")
    model = dict(line.split(" ", 1) for line in (lab.folder / "m").read_text().splitlines()[-5:-1])
    power, floor = map(float, model["calibration"].split())
    squares = ((queries[:, None] - rows) ** 2).sum(2)
    nearest = squares.argsort(1)[:, :32]
    d = np.take_along_axis(squares, nearest, 1)
    bandwidth, ridge = map(float, model["weights"].split())
    weights = np.exp(-(d - d[:, :1]) / (bandwidth * d[:, 5:6]))
    weights /= weights.sum(1, keepdims=True)
    for w, points, distances in zip(weights, rows[nearest], d):
        width = 2 * distances.mean()
        kernel = 1 + np.exp(-((points[:, None] - points) ** 2).sum(2) / width)
        w += 3 * np.linalg.solve(kernel + ridge * np.eye(32), 1 + np.exp(-distances / width))
    zeros, ones = (np.maximum((weights * (labels[nearest] == c)).sum(1), 0) for c in (0, 1))
    share = ones / (zeros + ones)
    odds = ((share + floor) / (1 - share + floor)) ** power

    test = write(lab, "b.csv", queries, truth)
    assert lab.call("predict", "m", test).stdout.split() == [str(int(x > 0.5)) for x in share]
    header, found = table(lab.call("predict", "m", test, "--proba").stdout)
    assert [float(row[header.index("1")]) for row in found] == pytest.approx(odds / (1 + odds))
    header, found = table(lab.call("predict", "m", test, "--neighbours", 2).stdout)
    assert header == ["row1", "class1", "distance1", "row2", "class2", "distance2"]
    expected = np.stack([nearest + 1, labels[nearest], np.sqrt(d)], 2)[:, :2].reshape(60, 6)
    assert np.array(found, float) == pytest.approx(expected)


def test_a_neighbours_number_counts_the_rows_that_were_left_out(lab):
    lab.write("a.csv", "x,y,class\n0,0,a\n5,5,\n,,\n\n1,0,a\n9,9,b\n9,8,b\n")
    lab.call("fit", "a.csv", "-o", "m", "--method", "euclidean")
    lab.write("b.csv", "x,y\n1,0\n9,8\n")
    _, found = table(lab.call("predict", "m", "b.csv", "--neighbours", 1).stdout)
    assert found == [["4", "a", "0"], ["6", "b", "0"]]


@pytest.mark.parametrize("method, noise", [("auto", 0), ("auto", 150), ("sgd", 150)])
def test_probabilities_are_calibrated(lab, method, noise):
    """With many noise columns, the training rows' own votes would be far too sure."""
    (rows, labels), (queries, truth) = (
        (np.c_[rows, np.random.default_rng(len(rows)).normal(size=(len(rows), noise))], labels)
        for rows, labels in (blobs(400, 13, gap=1.2), blobs(2000, 14, gap=1.2)))
    lab.call("fit", write(lab, "a.csv", rows, labels), "-o", "m", "--method", method)
    header, found = table(lab.call("predict", "m", write(lab, "b.csv", queries, truth),
                                   "--proba").stdout)
    chance = np.array(found, float)[:, header.index("1")]
    right = (chance > 0.5) == truth
    assert np.maximum(chance, 1 - chance).mean() == pytest.approx(right.mean(), abs=0.06)
    assert metrics.log_loss(truth, chance) < np.log(2)


def test_predict_shows_a_class_that_it_never_finds(lab):
    rows, labels = blobs(300, 15)
    lab.call("fit", write(lab, "a.csv", rows, ["severe", *labels[1:]]), "-o", "m")
    rows, labels = blobs(100, 16)
    truth = ["severe"] * 9 + [str(label) for label in labels[9:]]
    result = lab.call("predict", "m", write(lab, "b.csv", rows, truth))
    balanced = metrics.balanced_accuracy_score(truth, result.stdout.split())
    assert f"balanced accuracy {100 * balanced:.2f}%" in result.stderr
    assert "recall   0.00% (0 of 9) of 'severe'" in result.stderr


@pytest.mark.parametrize("names", [("no", "yes"), ("9", "10"), ("cat", "dog"), ("present", "x")])
def test_the_sign_of_a_margin_does_not_follow_the_order_of_the_rows(lab, names):
    positive = "present" if "present" in names else names[1]
    for order in 1, -1:
        values = np.linspace(-1, 1, 40)[::order]
        labels = [names[int(x > 0)] for x in values]
        said = lab.call("fit", write(lab, "a.csv", values[:, None], labels), "-o", "m",
                        "--method", "sgd").stderr
        _, found = table(lab.call("transform", "m", "a.csv").stdout)
        assert f"a positive margin means '{positive}'" in said
        assert all((float(margin) > 0) == (label == positive) for margin, label in found)


@full_size
def test_compare_says_which_method_to_use_and_how(lab):
    rows, labels = blobs(300, 17, gap=3)
    rows = np.c_[rows, np.random.default_rng(18).normal(size=(300, 150))]
    data = write(lab, "my data.csv", rows, labels)
    out = lab.call("compare", data, "--methods", "euclidean,auto,pca", "--rank", 1, "--ignore",
                   "x3").stdout
    assert "Use auto: it has the least error" in out and "reproduced" not in out
    assert re.search(r"Its lead over euclidean \(\d+\.\d%\).* is real", out)
    command = shlex.split(out.split("To fit it: psdlab ")[1])
    assert "153 features" in lab.call(*command).stderr and (lab.folder / "auto.model").exists()


def test_a_config_scores_each_class_alike(lab):
    """The rare class lies among the common one, and is never predicted."""
    rows = np.arange(400)[:, None] // 200
    write(lab, "a.csv", rows, ["rare"] * 20 + ["common"] * 180 + ["far"] * 200)
    lab.run("[experiment]\nkind = metric\nrepeats = 3\n[data]\nsource = a.csv\n"
            "[score]\nvote = weighted\nrecall_at = 200\n[method euclidean]\n")
    found = {metric: lab.means(metric)["euclidean"]
             for metric in ("error", "balanced_error", "macro_f1", "recall_at_k")}
    assert found == pytest.approx({"error": 0.05, "balanced_error": 1 / 3, "recall_at_k": 1,
                                   "macro_f1": (1 + 360 / 380) / 3}, abs=1e-3)


def test_an_indefinite_kernel_is_refused(lab):
    """Every 2 × 2 minor is sound, so only the eigenvalues tell."""
    kernel = np.triu(np.random.default_rng(20).uniform(-0.9, 0.9, (40, 40)), 1)
    config = ("[experiment]\nkind = kernel\nrepeats = 1\n[data]\nsource = k.csv\n"
              "kernel = precomputed\n[method kpca]\nrank = 2\n")
    write(lab, "k.csv", kernel + kernel.T + np.eye(40), np.arange(40) % 2)
    assert "negative eigenvalue" in lab.run(config, status=2).stderr
    write(lab, "k.csv", np.corrcoef(kernel[:, -5:] + np.arange(5)).round(3), np.arange(40) % 2)
    lab.run(config)
    assert lab.rows("SELECT DISTINCT status FROM results") == [("ok",)]
