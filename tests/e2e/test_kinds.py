"""The kinds on users' files."""

import numpy as np
import pytest

from conftest import ROOT


def save(lab, name, features, labels):
    lab.write(name, "\n".join(",".join([*map(repr, map(float, row)), str(label)])
                              for row, label in zip(features, labels)))


def iris():
    path = ROOT / "configs/datasets/iris.csv"
    rows = [line.split(",") for line in path.read_text().splitlines()[1:]]
    return np.array([row[:-1] for row in rows], dtype=float), [row[-1] for row in rows]


def metric_errors(lab, features, labels, extra=""):
    save(lab, "mine.csv", features, labels)
    lab.run("[experiment]\nkind = metric\nrepeats = 2\n[data]\nsource = mine.csv\n" + extra
            + "[method euclidean]\n[method flat]\n[method polar]\n")
    return lab.means("error")


@pytest.mark.parametrize("x_unit, y_unit", [(1, 1), (1e-12, 1e12), (1e12, 1e-12)])
def test_regression_recovers_a_users_w_in_any_units(lab, x_unit, y_unit):
    random = np.random.default_rng(0)
    inputs = random.normal(0.3, 1, (400, 5)) * [1, 10, 0.1, 1, 1]
    factor = random.normal(size=(5, 2)) / inputs.std(0)[:, None]
    targets = ((inputs @ factor) ** 2).sum(1) * y_unit
    save(lab, "mine.csv", inputs * x_unit, targets)
    lab.run("[experiment]\nkind = regression\n[data]\nsource = mine.csv\n"
            "[method]\nrank = 2\n[method flat]\n[method polar]\n")
    assert all(error < 1e-5 * targets.var() for error in lab.means("test_mse").values())


def test_leave_one_out_matches_a_naive_knn_scaled_on_the_training_rows(lab):
    random = np.random.default_rng(1)
    features = random.standard_cauchy((40, 3))
    labels = features[:, 0] + features[:, 1] > 0

    def mistakes(scale_rows):
        wrong = 0
        for i in range(40):
            others = np.arange(40) != i
            scaled = features / scale_rows(others).std(0)
            nearest = np.argsort(((scaled[others] - scaled[i]) ** 2).sum(1))[:5]
            wrong += (labels[others][nearest].sum() > 2) != labels[i]
        return wrong

    honest, leaky = mistakes(lambda others: features[others]), mistakes(lambda _: features)
    assert honest != leaky
    errors = metric_errors(lab, features, labels, "folds = 40\nscale = standard\n")
    assert errors["euclidean"] == pytest.approx(honest / 40)


def test_units_offsets_constant_columns_and_class_names_change_nothing(lab):
    features, labels = iris()
    features = features + np.random.default_rng(2).normal(0, 0.01, features.shape)
    plain = metric_errors(lab, features, labels)
    assert plain["flat"] < 0.1
    changed = features * [2.0 ** -40, 2.0 ** 40, 1, 1] + [0, 0, 2.0 ** 20, 0]
    changed = np.column_stack([changed, np.full(150, 0.1)])
    assert metric_errors(lab, changed, [label[::-1] for label in labels]) == pytest.approx(
        plain, abs=0.007)


def test_duplicates_lone_classes_and_wide_data_work(lab):
    random = np.random.default_rng(3)
    labels = np.array([0, 1] * 8 + [2])
    features = random.normal(size=(17, 300)) + 3 * labels[:, None]
    rows = [*range(17)] + [0] * 8
    errors = metric_errors(lab, features[rows], [f"class {label}" for label in labels[rows]],
                           "copies = apart\n")
    assert all(error < 0.3 for error in errors.values())
    assert lab.means("identical_pairs")["flat"] > 0


def test_learning_finds_the_informative_directions(lab):
    lab.run("[experiment]\nkind = metric\nrepeats = 3\n[data]\ndim = 40\nrank = 2\n"
            "[constraints]\npairs = 5000\n[score]\ncurve = log\n[method euclidean]\n"
            "[method flat]\nsolver = batch, online\n")
    errors = lab.means("error", "solver")
    assert errors["flat", "batch"] < errors["euclidean", None]
    assert errors["flat", "online"] < errors["euclidean", None]
    assert lab.one("SELECT count(DISTINCT step) FROM curves WHERE metric = 'error'") > 10


def test_wide_data_is_learned_in_its_span_with_the_same_result(lab):
    """Zero columns make the data wide, and change no distance."""
    random = np.random.default_rng(4)
    labels = np.arange(60) % 3
    features = random.normal(size=(60, 12)) + (labels[:, None] == np.arange(12))
    extra = "scale = none\n[method]\nrank = 4\nmax_iterations = 15\n"
    narrow = metric_errors(lab, features, labels, extra)
    turn = np.linalg.qr(random.normal(size=(3000, 12)))[0]
    assert metric_errors(lab, features @ turn.T, labels, extra) == pytest.approx(narrow)


@pytest.mark.parametrize("kind", ["regression", "metric", "kernel", "sgd"])
def test_every_method_runs_with_no_keys(lab, kind):
    methods = lab.methods(kind)
    lab.run(f"[experiment]\nkind = {kind}\n" + "".join(f"[method {m}]\n" for m in methods))
    assert methods and set(lab.rows("SELECT method, status FROM results")) == {
        (method, "ok") for method in methods}


@pytest.mark.parametrize("kind, metric, method, good", [
    ("regression", "test_mse", "[method flat]\nrank = 1, 5, 2\ntune = rank\n", 5),
    ("metric", "error",
     "[data]\nrank = 5\nclasses = 6\n[method pca]\nrank = 1, 5\ntune = rank\n", 5),
    ("kernel", "nmi", "[method flat]\nmax_iterations = 0, 50\ntune = max_iterations\n", 50),
])
def test_tuning_picks_the_good_value_and_then_runs_it(lab, kind, metric, method, good):
    config = f"[experiment]\nkind = {kind}\n{method}"
    key, name = method.split()[-1], method.split("method ")[1].split("]")[0]
    assert "1 trials" in lab.run(config).stderr
    assert lab.means(f"tuned_{key}") == {name: good}
    tuned = lab.means(metric)
    lab.run(config, "--set", f"{name}.{key}={good}", "--set", f"{name}.tune=none")
    assert lab.means(metric) == tuned


def test_tuning_never_sees_the_test_rows(lab):
    config = ("[experiment]\nkind = metric\nrepeats = 8\n[data]\ntrain = 60\ntest = 5, 300\n"
              "[method itml]\ngamma = 1e-3:x10:1e3\ntune = gamma\n")
    lab.run(config)
    choices = "SELECT value FROM results WHERE metric = 'tuned_gamma' AND params ->> 'test' = ?"
    assert lab.rows(choices, 5) == lab.rows(choices, 300)
    assert len(set(lab.rows(choices, 5))) > 1


def test_a_precomputed_kernel_gives_what_its_features_do(lab):
    features, labels = iris()
    features = features + np.random.default_rng(5).normal(0, 0.01, features.shape)
    distances = ((features[:, None] - features) ** 2).sum(2)
    save(lab, "points.csv", features, labels)
    save(lab, "linear.csv", features @ features.T, labels)
    save(lab, "gaussian.csv", np.exp(-0.3 * distances), labels)
    config = ("[experiment]\nkind = kernel\n[data]\npoints = 100\n[method]\nrank = 3\n"
              "max_iterations = 5\n[method flat]\n[method kpca]\n")
    for kernel in "linear", "gaussian":
        lab.run(config, *(f"--set=data.{key}" for key in [
            "source=points.csv", "scale=none", f"kernel={kernel}", "kernel_gamma=0.3"]))
        direct = lab.means("nmi"), lab.means("error")
        lab.run(config, f"--set=data.source={kernel}.csv", "--set=data.kernel=precomputed")
        assert (lab.means("nmi"), lab.means("error")) == tuple(map(pytest.approx, direct))
    assert "precomputed kernel needs" in lab.run(
        config, "--set=data.source=points.csv", "--set=data.kernel=precomputed", status=2).stderr


SGD = "[experiment]\nkind = sgd\nrepeats = 3\n[data]\nsteps = 3000\nl2 = 0.01\n"


@pytest.mark.parametrize("average", ["none", "tail"])
def test_an_sgd_setting_gives_the_same_bits_alone_and_in_a_sweep(lab, average):
    config = SGD + "[method sgd]\nc = 0.1, 1, search\nalpha = 0.5, 1\naverage = none, all, tail\n"
    lab.run(config, "--db", "all.db")
    lab.run(config, "--db", "one.db", "--set=sgd.c=search", "--set=sgd.alpha=1",
            f"--set=sgd.average={average}", "--set=experiment.repeats=2")
    assert set(lab.untimed(db="one.db")) < set(lab.untimed(db="all.db"))


def test_sparse_and_dense_files_give_the_same_curves(lab):
    random = np.random.default_rng(6)
    features = random.normal(size=(200, 8)).round(3) * (random.random((200, 8)) < 0.4)
    labels = np.where(features.sum(1) + random.normal(size=200) > 0, 1, -1)
    save(lab, "rows.csv", features, labels)
    lab.write("rows.svm", "\n".join(
        " ".join([str(label), *(f"{j + 1}:{value}" for j, value in enumerate(row) if value)])
        for row, label in zip(features, labels)))
    curves = []
    for name in "rows.csv", "rows.svm":
        lab.run(SGD + f"source = {name}\nscale = none\n[method sgd]\naverage = all\nradius = 9\n")
        curves.append([value for value, in lab.rows("SELECT value FROM curves")])
    assert curves[0] == pytest.approx(curves[1], rel=1e-6)


@pytest.mark.parametrize("shape", ["plain", "offset", "skewed"])
def test_regression_with_no_keys_reaches_the_least_squares_fit(lab, shape):
    random = np.random.default_rng(7)
    inputs = random.normal(size=(1200, 6))
    inputs = {"plain": inputs, "offset": inputs + 10, "skewed": np.exp(inputs)}[shape]
    targets = ((inputs @ random.normal(size=(6, 6))) ** 2).sum(1) + random.normal(0, 1, 1200)
    save(lab, "mine.csv", inputs, targets)
    lab.run("[experiment]\nkind = regression\n[data]\nsource = mine.csv\n"
            "[method flat]\n[method polar]\n", "-j2")
    assert all(error < 2 for error in lab.means("test_mse").values())
    assert set(lab.means("converged").values()) == {1}


def test_a_finite_blow_up_is_divergence(lab):
    lab.run("[experiment]\nkind = sgd\n[data]\nproblem = quadratic\nsteps = 100\n"
            "[method sgd]\nalpha = 0\nc = 1, 3\n")
    assert lab.rows("SELECT status FROM results WHERE metric = 'excess'") == [
        ("ok",), ("diverged",)]


def test_ranks_that_share_an_unfolding_score_as_they_do_alone(lab):
    config = ("[experiment]\nkind = kernel\nrepeats = 2\n[data]\nsource = wine\npoints = 60\n"
              "kernel = gaussian\n[score]\nmemory = no, yes\n"
              "[method mvu]\nrank = 1, 3\nlinks = 3, 6\n")
    lab.run(config, "-j1")
    scores = {"no": [], "yes": []}  # a fit whose memory is measured is never shared
    for memory, value in lab.rows("SELECT params ->> 'memory', value FROM results WHERE metric IN "
                                  "('nmi', 'iterations') ORDER BY params ->> 'rank', "
                                  "params ->> 'links', repeat, metric"):
        scores[memory].append(value)
    assert len(set(scores["no"])) > 8
    assert scores["no"] == scores["yes"]
