"""Python and the program share their model files and results."""

import io
import pickle
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import psdlab


@pytest.fixture
def table(command):
    """It is also in t.csv. Its first class is not the first in sorted order."""
    random = np.random.default_rng(0)
    size = random.normal(size=300).round(3)
    size[0] = 2
    kind = np.where(size > 0.5, "tall", np.where(size < -0.5, "low", "mid"))
    frame = pd.DataFrame({"id": range(300), "size": size, "zip": random.choice([2134, 90210], 300),
                          "tint": random.choice(["red", "tan", "NA_"], 300), "kind": kind})
    frame.loc[5, "size"] = frame.loc[7, "tint"] = np.nan
    frame.to_csv("t.csv", index=False)
    return frame


def embedding(text):
    return pd.read_csv(io.StringIO(text), float_precision="round_trip").filter(regex=r"^z\d").values


@pytest.mark.parametrize("method", ["auto", "polar", "sgd"])
def test_a_commands_model_predicts_alike_in_python(command, table, method):
    command("fit", "t.csv", "-o", "m", "--method", method, "--categorical", "zip")
    model = pickle.loads(pickle.dumps(psdlab.load("m")))
    assert list(model.predict(table)) == command("predict", "m", "t.csv").split()
    assert list(model.feature_names_in_) == ["size", "zip", "tint"]
    assert list(model.classes_) == ["low", "mid", "tall"]
    if method == "sgd":
        largest = model.decision_function(table).argmax(1)
        assert list(model.classes_[largest]) == list(model.predict(table))
    else:
        printed = pd.read_csv(io.StringIO(command("predict", "m", "t.csv", "--proba")))
        assert model.predict_proba(table) == pytest.approx(printed[model.classes_].values)
        assert (model.transform(table) == embedding(command("transform", "m", "t.csv"))).all()


@pytest.mark.parametrize("order", [1, -1])
def test_a_loaded_margin_is_positive_for_the_second_class(command, order):
    rows = [f"{x},{int(x > 0)}\n" for x in np.linspace(-1, 1, 40)[::order]]
    open("two.csv", "w").write("x,y\n" + "".join(rows))
    command("fit", "two.csv", "-o", "m", "--method", "sgd")
    model = psdlab.load("m")
    assert list(model.classes_) == [0, 1] and model.coef_[0, 0] > 0
    assert list(model.decision_function([[-1], [1]]) > 0) == [False, True]


@pytest.mark.parametrize("estimator", [
    psdlab.MetricClassifier(), psdlab.MetricClassifier("lmnn"), psdlab.AveragedSGDClassifier()],
    ids=repr)
def test_a_saved_model_predicts_alike_in_the_command(command, table, estimator):
    estimator.fit(table[["size", "tint"]], table["kind"]).save("m")
    assert list(estimator.predict(table)) == command("predict", "m", "t.csv").split()
    estimator.fit(table[["size", "zip"]].values, table["kind"].values).save("m")
    table[["size", "zip"]].to_csv("bare.csv", index=False, header=False)
    assert list(estimator.predict(table[["size", "zip"]].values)) == command(
        "predict", "m", "bare.csv").split()


def test_both_ways_learn_the_same_metric(command, table):
    command("fit", "t.csv", "-o", "m", "--method", "flat", "--rank", 2, "--seed", 7)
    ours = psdlab.MetricLearner("flat", rank=2, random_state=7)
    ours.fit(table.iloc[:, 1:4], table["kind"])
    np.testing.assert_allclose(ours.components_, psdlab.load("m").components_, rtol=1e-6,
                               equal_nan=False)


def test_a_model_of_each_released_format_survives_a_round_trip(root, tmp_path):
    paths = sorted((root / "tests/fixtures").rglob("*.model"))
    assert paths
    for path in paths:
        psdlab.load(path).save(tmp_path / "again")
        assert (tmp_path / "again").read_text() == path.read_text()


def test_a_bad_file_is_named(root, tmp_path):
    with pytest.raises(ValueError, match="README.md:1: this is not a model file"):
        psdlab.load(root / "README.md")
    (tmp_path / "mine").write_text("precious")
    with pytest.raises(ValueError, match="is not a psdlab model"):
        psdlab.MetricLearner("pca").fit([[0], [1]]).save(tmp_path / "mine")
    with pytest.raises(FileNotFoundError):
        psdlab.results(tmp_path / "absent.db")


def test_results_gives_the_views(command):
    open("c.ini", "w").write("[experiment]\nkind = metric\nrepeats = 3\n[data]\nsource = iris\n"
                             "[method pca]\nrank = 1, 2\n")
    command("run", "c.ini", "--db", "a #1?.db")
    views = psdlab.results("a #1?.db")
    means = views.results.query("metric == 'error'").groupby("params").value.mean()
    assert len(means) == 2 and "claims" in views
    assert list(views["claims"])[:2] == ["experiment", "claim"]
    assert list(views.summary.query("metric == 'error'")["mean"]) == pytest.approx(list(means))


def test_the_manuals_examples_print_what_it_says(root, command):
    shutil.copy(root / "configs/datasets/wine.csv", ".")
    command("run", root / "configs/meyer2011/fig3.ini")
    names = {}
    page = (root / "docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    assert blocks
    for block in blocks:
        printed = io.StringIO()
        exec(block, names | {"print": lambda *items: print(*items, file=printed)}, names)
        assert printed.getvalue().splitlines() == re.findall(r"^print\(.*  # (.*)$", block, re.M)


@pytest.mark.parametrize("way", ["git", "sources"])
def test_pip_installs_it_outside_the_checkout(root, tmp_path, way):
    def run(*arguments, **options):
        done = subprocess.run(list(map(str, arguments)), text=True, capture_output=True,
                              **{"cwd": tmp_path, **options})
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    pip = ["env", "CFLAGS=-O0", sys.executable, "-m", "pip"]
    offline = ["--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"]
    shutil.copytree(root / "core", tmp_path / "copy/core", ignore=shutil.ignore_patterns("build"))
    if way == "git":
        run("sh", "-c", "git init . && git add . && git -c user.name=a -c user.email=a@localhost "
            "commit -m copy", cwd=tmp_path / "copy")
        source = f"git+{(tmp_path / 'copy').as_uri()}#subdirectory=core/python"
    else:
        run(sys.executable, "setup.py", "sdist", "-d", tmp_path, cwd=tmp_path / "copy/core/python")
        run(*pip, "wheel", *offline, *tmp_path.glob("*.tar.gz"))
        [source] = tmp_path.glob("*.whl")
    run(*pip, "install", *offline, "--target", "site", source)
    shutil.rmtree(tmp_path / "copy")
    program = ("import psdlab; model = psdlab.MetricClassifier().fit([[0], [9]], ['a', 'b']);"
               "print(model.predict([[8]]))")
    assert run(sys.executable, "-c", program, cwd=tmp_path / "site") == "['b']\n"
