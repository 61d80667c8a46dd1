"""psdlab compare."""

import shutil
import subprocess

import numpy as np

from conftest import ROOT


def spreadsheet_export(lab):
    """The class comes first, with a title above, semicolons, decimal commas and a row number."""
    rows = (ROOT / "configs/datasets/iris.csv").read_text().splitlines()[1:]
    names = {"Iris-setosa": "=HYPERLINK(1)", "Iris-versicolor": "<script>`id`",
             "Iris-virginica": "вирджиника, самая длинная из всех"}
    lines = [f"{i + 1};{names[row.split(',')[4]]};" + ";".join(row.split(",")[:4]).replace(".", ",")
             for i, row in enumerate(rows)]
    lab.write("my, data.csv", "\ufeffField notes\r\n\r\nNo;Kind;a;b;c;d\r\n" + "\r\n".join(lines))
    return "my, data.csv"


def test_a_spreadsheets_export_needs_only_its_label(lab):
    data = spreadsheet_export(lab)
    out = lab.call("compare", data, "--label", "kind", "--out", "out").stdout
    errors = lab.means("error", db="out/results.db")
    assert set(errors) == {"auto", "flat", "polar", "itml", "lmnn", "sgd", "euclidean"}
    assert all(0 < error < 0.12 for error in errors.values()) and "To fit it" in out
    page = (lab.folder / "out/index.html").read_text()
    assert "embedding.svg" in page and "<script>" not in page
    assert lab.rows("SELECT count(DISTINCT shape), count(*) FROM shape_points GROUP BY trial",
                    db="out/results.db") == [(3, 30)] * 7
    [config] = (lab.folder / "out").glob("*.ini")
    assert " 0 to run" in lab.call("run", config, "--db", "out/results.db").stderr

    lab.call("fit", data, "--label", "kind", "-o", "model")
    predicted = lab.call("predict", "model", data).stdout.splitlines()
    assert len(predicted) == 150 and len(set(predicted[:50])) == 1


def test_an_edited_config_is_not_overwritten(lab):
    lab.call("compare", "iris", "--methods", "pca", "--repeats", "1")
    config = lab.folder / "results/compare-iris.ini"
    config.write_text(config.read_text().split("\n", 1)[1])
    assert "is yours" in lab.call("compare", "iris", status=2).stderr
    assert "[method pca]" in config.read_text()
    assert "did you mean 'itml'" in lab.call("compare", "wine", "--methods=itm", status=2).stderr


def test_a_pipe_is_kept_so_that_the_config_runs_again(lab):
    with subprocess.Popen(["cat", ROOT / "configs/datasets/wine.csv"],
                          stdout=subprocess.PIPE) as pipe:
        lab.call("compare", "-", "--methods", "euclidean", stdin=pipe.stdout)
    [config] = (lab.folder / "results").glob("*.ini")
    assert " 0 to run" in lab.call("run", config).stderr
    assert lab.means("error")["euclidean"] < 0.1


def test_a_sparse_file_too_wide_to_make_dense_is_hashed(lab):
    random = np.random.default_rng(0)
    words = random.choice(900_000, (2, 30), replace=False) + 1
    lab.write("text.svm", "\n".join(
        f"{i % 2} " + " ".join(f"{j}:1" for j in sorted(random.choice(words[i % 2], 12, False)))
        for i in range(120)))
    assert "hashed" in lab.call("compare", "text.svm", "--methods=flat,euclidean", "--repeats=1",
                                "--rank=2").stderr
    assert set(lab.means("error").values()) == {0}
    lab.call("fit", "text.svm", "--method=flat", "--rank=1", "-o", "model")
    assert lab.call("predict", "model", "text.svm").stdout.split() == ["0", "1"] * 60


def test_a_copy_of_the_program_needs_no_catalogue_for_a_file(lab):
    lab.write_files(".")
    lab.program = shutil.copy(lab.program, lab.folder)
    lab.call("fit", "mine.csv", "-o", "m", "--method", "flat")
    assert "configs/datasets" in lab.call("info", "wine", status=1).stderr


def test_what_cannot_work_is_refused_before_anything_is_written(lab):
    lab.write_files(".")
    shutil.copy(lab.folder / "mine.csv", lab.folder / 'a,"b".csv')
    assert "a comma and a quote" in lab.call("compare", 'a,"b".csv', status=2).stderr
    assert "--out" in lab.call("compare", "mine.csv", "--out", "", status=2).stderr
    assert "takes no rank" in lab.call("fit", "mine.csv", "-o", "m", "--method", "euclidean",
                                       "--rank", 2, status=2).stderr
    assert not list(lab.folder.rglob("*.db")) and not list(lab.folder.rglob("*.ini"))
