"""fit, transform, predict and info, against NumPy and scikit-learn."""
import csv
import gzip
import io
import os
import re
import resource
import struct

import numpy as np
import pytest
from conftest import full_size
from sklearn import datasets
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

SHEET = [["id", "height", "colour", "weight", "kind"]] + [
    [i + 1, 1 + i % 2 + i / 100, ["red", "blue", "tan"][i % 3], 60 + i * 7 % 11, "ab"[i % 2]]
    for i in range(24)]


def write_csv(lab, name, rows):
    with open(lab.folder / name, "w", newline="") as file:
        csv.writer(file).writerows(rows)
    return name


def save(lab, name, array):
    np.save(lab.folder / name, array)
    return name


def blobs(rows=90, dim=5):
    classes = np.arange(rows) % 3
    points = np.random.default_rng(1).normal(size=(rows, dim))
    points[:, :2] += 2 * np.eye(3)[classes, :2]
    return points, classes


def transform(lab, *arguments, **options):
    """The coordinates, without any label."""
    result = lab.call("transform", "m", *arguments, **options)
    header, *rows = csv.reader(io.StringIO(result.stdout))
    rank = sum(name == f"z{k + 1}" for k, name in enumerate(header))
    return np.array([row[:rank] for row in rows], dtype=float)


def predict(lab, *arguments):
    return np.array(lab.call("predict", "m", *arguments).stdout.split(), dtype=float)


def features(lab, *arguments):
    """What the readers make of a file, through a model that changes nothing."""
    lab.call("fit", *arguments, "-o", "m", "--method", "euclidean", "--set", "scale=none")
    return transform(lab, *arguments)


@pytest.fixture
def sheet(lab):
    lab.call("fit", write_csv(lab, "sheet.csv", SHEET), "-o", "m", "--method", "flat")
    return transform(lab, "sheet.csv")


@pytest.mark.parametrize("method", ["auto", "flat", "polar", "pca", "lmnn", "euclidean"])
def test_predictions_are_the_votes_of_the_embedded_neighbours(lab, method):
    points, classes = blobs(200)
    table = np.c_[points * [1, 1e3, 1e-3, 1, 1] + 50, classes % 2]
    lab.call("fit", save(lab, "a.npy", table[:120]), "-o", "m", "--method", method,
             "--set", "vote=majority")
    save(lab, "b.npy", table[120:])
    voters = KNeighborsClassifier(5).fit(transform(lab, "a.npy"), table[:120, -1])
    expected = voters.predict(transform(lab, "b.npy"))
    assert (predict(lab, "b.npy") == expected).all()
    right = (expected == table[120:, -1]).sum()
    assert f"({right} of 80 labelled rows)" in lab.call("predict", "m", "b.npy").stderr


def test_the_model_file_holds_the_documented_map(lab):
    points, classes = blobs()
    lab.call("fit", save(lab, "a.npy", np.c_[points, classes]), "-o", "m", "--rank", 2,
             "--method", "flat")
    lines = (lab.folder / "m").read_text().splitlines()
    start = lines.index("features 5") + 1
    table = np.loadtxt(lines[start:start + 5])
    points[3, 1] = np.nan
    filled = np.where(np.isnan(points), table[:, 0], points)
    expected = (filled - table[:, 1]) * table[:, 2] @ table[:, 3:]
    assert transform(lab, save(lab, "b.npy", points)) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("method", ["flat", "sgd"])
def test_the_seed_decides_the_model(lab, method):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        lab.call("fit", "iris", "-o", name, "--seed", seed, "--method", method)
    a, b, c = ((lab.folder / name).read_text() for name in "abc")
    assert a == b != c


def test_columns_are_found_by_name_or_by_position(lab, sheet):
    mixed = [[row[3], "x", row[2], row[1]] for row in SHEET]
    mixed[0] = ["WEIGHT", "remark", "Colour", "height"]
    assert transform(lab, write_csv(lab, "t.csv", mixed)) == pytest.approx(sheet)
    result = lab.call("transform", "m", "t.csv")
    assert "column 2 (remark) is ignored" in result.stderr and "kind" not in result.stdout
    for columns in slice(0, 5), slice(0, 4), slice(1, 4):
        for rows in SHEET[1:], SHEET[1:2], SHEET[:2]:
            z = transform(lab, write_csv(lab, "t.csv", [row[columns] for row in rows]))
            assert z == pytest.approx(sheet[:len(rows) - (rows[0] is SHEET[0])])


@pytest.mark.parametrize("text, message", [
    ("height,colour\n1,red\n", "needs a column 'weight'"),
    ("height,colour,weight,height\n1,red,2,3\n", "column 4 (height) repeats a name"),
    ("1,red\n", "it has 2 columns, but the model needs 4"),
    ("height,colour,weight\n1,red,2\n1,red,heavy\n", "t.csv:3: column 3 (weight): 'heavy'"),
    ("1 1:2 2:3\n", "cannot give the categories"),
])
def test_a_file_that_does_not_suit_the_model_is_refused(lab, sheet, text, message):
    lab.write("t.csv", text)
    assert message in lab.call("predict", "m", "t.csv", status=2).stderr


def test_no_row_is_dropped(lab, sheet):
    lab.write("t.csv", "height,colour,weight,kind\n1,pink,60,a\n1,,60,\n2,RED,?,new\n2,red,,b\n")
    z = transform(lab, "t.csv")
    assert z[0] == pytest.approx(z[1]) and z[2] == pytest.approx(z[3])
    result = lab.call("predict", "m", "t.csv")
    assert result.stdout == "a\na\nb\nb\n"
    assert "'pink' in column 2" in result.stderr and "(2 of 3 labelled rows)" in result.stderr


@pytest.mark.parametrize("rows, row", [
    ([["red", "big", "a"], ["tan", "wee", "b"]] * 4, "tan,wee"),
    ([[1.5, "a"], [7.5, "b"]] * 4, "7"),
    ([[1, 2, "a"], [5, 3, "b"]], "4,3"),
    ([[1, 2, "a"], [5, 3, "b"]], "5,"),
])
def test_one_bare_row_is_data(lab, rows, row):
    lab.call("fit", write_csv(lab, "a.csv", rows), "-o", "m", "--method", "euclidean")
    lab.write("t.csv", row)
    assert lab.call("predict", "m", "t.csv").stdout == "b\n"


def test_text_stays_text(lab):
    names = ['=cmd|"x"', "two\nlines\\", "ünï, <b>"]
    rows = [["a\\\"b", "=y"]] + [[i % 3 * 10 + i / 50, names[i % 3]] for i in range(18)]
    lab.call("fit", write_csv(lab, "a.csv", rows), "-o", "m", "--method", "pca")
    shown = ["'" + names[0]] + names[1:]
    predicted = csv.reader(io.StringIO(lab.call("predict", "m", "a.csv").stdout))
    assert [name for name, in predicted] == shown * 6
    assert lab.call("transform", "m", "a.csv").stdout.startswith("z1,'=y\n")


@pytest.mark.parametrize("dtype", "? u1 i1 >i2 <u2 <i4 >u4 <i8 <f2 >f4 <f4 >f8 <f8".split())
@pytest.mark.parametrize("order", "CF")
def test_npy_of_every_type_and_order(lab, dtype, order):
    values = np.random.default_rng(2).integers(0, 100, size=(7, 2, 3, 2))
    values = values % 2 if dtype == "?" else values if "u" in dtype else (values - 50) / 1.5
    array = np.asarray(values.astype(dtype), order=order)
    save(lab, "y.npy", np.array(list("abéabéa")))
    read = features(lab, save(lab, "x.npy", array), "--labels", "y.npy")
    assert (read == array.reshape(7, -1)).all()
    assert set(lab.call("predict", "m", "x.npy").stdout.split()) <= set("abé")


@full_size
def test_a_gzipped_fortran_array_of_several_bands(lab):
    array = np.asfortranarray(np.arange(45000 * 100).reshape(45000, 100) % 1009, dtype=float)
    lab.call("fit", save(lab, "a.npy", np.c_[array[:50], np.arange(50) % 2]), "-o", "m",
             "--method", "pca", "--rank", 1)
    with gzip.open(lab.folder / "f", "wb", compresslevel=1) as file:
        np.save(file, array)
    assert (transform(lab, "f") == transform(lab, save(lab, "c.npy", array.copy("C")))).all()


@pytest.mark.parametrize("array, message", [
    (np.array([{}, 1], dtype=object), "never loaded"),
    (np.zeros((3, 2), dtype=complex), "'<c16', is not supported"),
    (np.zeros(3, dtype=[("a", "f8")]), "'structured'"),
    (np.zeros((0, 2)), "no rows"),
    (np.array([[1, 0], [np.inf, 1]]), "x.npy:2: column 1: 'inf'"),
    (np.zeros((4, 2, 2)), "it has no labels"),
])
def test_arrays_that_are_refused(lab, array, message):
    assert message in lab.call("fit", save(lab, "x.npy", array), "-o", "m", status=2).stderr


def test_idx_finds_its_labels_and_comes_through_a_pipe(lab):
    images = np.random.default_rng(3).integers(0, 256, size=(12, 3, 2), dtype=np.uint8)
    name = "t10k-images-idx3-ubyte.gz"
    (lab.folder / name).write_bytes(
        gzip.compress(struct.pack(">4I", 0x803, 12, 3, 2) + images.tobytes()))
    (lab.folder / "t10k-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, 12) + b"\7\3" * 6)
    assert (features(lab, name) == images.reshape(12, 6)).all()
    assert lab.call("transform", "m", name).stdout.splitlines()[2].endswith(",3")
    with open(lab.folder / name) as file:
        assert (transform(lab, "-", stdin=file) == images.reshape(12, 6)).all()


def test_labels_from_a_second_file_are_part_of_a_trial(lab):
    points, classes = blobs()
    write_csv(lab, "x.csv", points)
    config = "[experiment]\nkind = metric\n[data]\nsource = x.csv\nlabels = y\n[method euclidean]\n"
    write_csv(lab, "y", [["class"], *classes[:, None]])
    lab.run(config)
    assert lab.means("error")["euclidean"] < 0.4
    write_csv(lab, "y", np.sort(classes)[:, None])
    lab.run(config)
    assert lab.means("error")["euclidean"] > 0.5
    write_csv(lab, "y", classes[1:, None])
    assert "y has 89 labels, but ./x.csv has 90 rows" in lab.run(config, status=2).stderr


def test_sparse_rows_take_their_width_and_base_from_the_model(lab):
    lab.write("a", "1 0:1 3:2\n2 1:5 2:1\n1 0:2\n2 1:4\n")
    assert (features(lab, "a")[0] == [1, 0, 0, 2]).all()
    lab.write("t", "1:7\n2:1 9:5\n")
    assert (transform(lab, "t") == [[0, 7, 0, 0], [0, 0, 1, 0]]).all()
    assert "past the model's 4 features" in lab.call("predict", "m", "t").stderr
    lab.write("t", "1,2,3,4\n")
    assert (transform(lab, "t") == [[1, 2, 3, 4]]).all()
    lab.write("b", "1 1:1 3:2\n2 1:5 2:1\n")
    features(lab, "b")
    assert "index 0 occurs" in lab.call("predict", "m", "a", status=2).stderr


def test_sparse_and_dense_forms_of_a_row_agree(lab):
    points, classes = blobs()
    points[np.abs(points) < 0.8] = 0
    datasets.dump_svmlight_file(points, classes, str(lab.folder / "s"), zero_based=False)
    lab.write("r", "@relation r\n@attribute class {0,1,2}\n"
              + "".join(f"@attribute x{j} real\n" for j in (4, 3, 2, 1, 0)) + "@data\n"
              + "".join("{" + ",".join(f"{j} {v}" for j, v in enumerate([c, *p[::-1]]) if v) + "}\n"
                        for c, p in zip(classes, points)))
    write_csv(lab, "d", [[f"x{j}" for j in range(5)] + ["class"], *np.c_[points, classes]])
    lab.call("fit", "d", "-o", "m", "--method", "flat")
    for name in "sr":
        assert transform(lab, name) == pytest.approx(transform(lab, "d"), abs=1e-12)


@pytest.mark.parametrize("words", [("similar", "Dissimilar"), (1, 0), (1, -1)])
def test_pairs_teach_a_metric_without_labels(lab, words):
    points, classes = blobs(120, 12)
    ends = np.random.default_rng(4).integers(0, 120, size=(900, 2))
    pairs = [[i + 1, j + 1, words[int(classes[i] != classes[j])]] for i, j in ends]
    write_csv(lab, "p", [["a", "b", "relation"]] * (words[1] == 0) + pairs)
    lab.call("fit", write_csv(lab, "x", points), "--pairs", "p", "-o", "m", "--rank", 2)
    axes = transform(lab, write_csv(lab, "t", np.r_[np.eye(12), np.zeros((1, 12))]), "--header=no")
    weights = np.linalg.norm(axes[:12] - axes[12], axis=1)
    assert weights[:2].min() > 1.5 * weights[2:].max()
    assert "without labels" in lab.call("predict", "m", "x", status=2).stderr
    write_csv(lab, "x", [[*points[i], "abc"[c] * (i % 4 > 0)] for i, c in enumerate(classes)])
    lab.call("fit", "x", "--pairs", "p", "-o", "m", "--rank", 2)
    assert "neighbours 90\n" in (lab.folder / "m").read_text()


@pytest.mark.parametrize("pair, message", [
    ("0,2,1", "p:2: '0' is not a row"), ("1,151,1", "count from 1 to 150"),
    ("1,2,maybe", "p:2: 'maybe' is neither"), ("1,2", "p:2: 2 fields")])
def test_bad_pairs_name_their_line(lab, pair, message):
    lab.write("p", f"1,2,similar\n{pair}\n3,60,0\n")
    assert message in lab.call("fit", "iris", "--pairs", "p", "-o", "m", status=2).stderr


def test_an_output_never_replaces_an_input_or_a_good_model(lab, sheet):
    os.symlink("sheet.csv", lab.folder / "link")
    before = {path: path.read_bytes() for path in lab.folder.iterdir()}
    for arguments in (["sheet.csv", "-o", "link"], ["iris", "--pairs", "m", "-o", "./m"],
                      ["sheet.csv", "--labels", "m", "-o", "m"]):
        assert "would overwrite" in lab.call("fit", *arguments, status=2).stderr
    with open(lab.folder / "sheet.csv", "a+") as file:
        lab.call("fit", "-", "-o", "sheet.csv", stdin=file, status=2)
        lab.call("predict", "m", "sheet.csv", stdout=file, status=2)
    for output in ".", "absent/m":
        assert "cannot write" in lab.call("fit", "iris", "-o", output, status=2).stderr

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    result = lab.call("fit", "iris", "-o", "m", "--method", "pca", status=1,
                      preexec_fn=little_room, restore_signals=False)
    assert "cannot write m" in result.stderr
    assert {path: path.read_bytes() for path in lab.folder.iterdir()} == before


def test_info_says_how_a_file_was_read(lab):
    lab.write("s", "".join(";".join(map(str, row)).replace(".", ",") + "\n" for row in SHEET))
    lines = [" ".join(line.split()) for line in lab.call("info", "s").stdout.splitlines()]
    for line in ("format semicolon-separated text", "header yes", "rows 24", "features 5",
                 "1 id unused", "3 colour category red, blue, tan", "4 weight number 60 to 70",
                 "5 kind label", "a 12",
                 "note: column 1 (id) is left out: it holds row numbers or IDs;"
                 " --include keeps it"):
        assert line in lines
    write_csv(lab, "s", np.c_[blobs()[1], blobs()[0]])
    assert "column 1 is the likely one" in lab.call("info", "s").stdout
    assert "column 1 is the likely one" in lab.call("fit", "s", "-o", "m", status=2).stderr


@pytest.mark.parametrize("load", [datasets.load_breast_cancer, datasets.load_wine])
@pytest.mark.parametrize("sparse", [False, True])
def test_sgd_classifies_like_logistic_regression(lab, load, sparse):
    points, classes = load(return_X_y=True)
    order = 2 * np.argsort(classes[::2], kind="stable")
    for name, rows in ("a", order), ("b", slice(1, None, 2)):
        if sparse:
            datasets.dump_svmlight_file(points[rows], classes[rows], str(lab.folder / name))
        else:
            write_csv(lab, name, np.c_[points[rows], classes[rows]])
    lab.call("fit", "a", "-o", "m", "--method", "sgd")
    peer = make_pipeline(StandardScaler(), LogisticRegression()).fit(points[::2], classes[::2])
    predicted, margins = predict(lab, "b"), transform(lab, "b")
    assert (predicted == classes[1::2]).mean() > peer.score(points[1::2], classes[1::2]) - 0.025
    assert (predicted == (margins.argmax(1) if classes.max() > 1 else margins[:, 0] > 0)).all()


def test_sgd_regresses_like_ridge_in_any_units(lab):
    points, targets = datasets.load_diabetes(return_X_y=True)
    points = (points + 5) * np.logspace(-9, 9, 10)
    write_csv(lab, "a", np.c_[points, targets + 1e6])
    assert "least-squares" in lab.call("fit", "a", "-o", "m", "--method", "sgd").stderr
    peer = make_pipeline(StandardScaler(), Ridge()).fit(points, targets)
    error = np.mean((predict(lab, "a") - 1e6 - targets) ** 2)
    assert error == pytest.approx(np.mean((peer.predict(points) - targets) ** 2), rel=0.02)
    lab.call("fit", "iris", "-o", "m", "--method", "sgd", "--loss", "squared", status=2)
    result = lab.call("fit", "a", "-o", "m", "--method", "sgd", "--set", "step=1e6", status=1)
    assert "diverged" in result.stderr


@full_size
def test_sgd_streams_a_sorted_file_larger_than_memory(lab):
    """The second class, and the category that marks the third, come long after the first rows."""
    random = np.random.default_rng(5)
    with open(lab.folder / "big", "w") as file, open(lab.folder / "test", "w") as test:
        for label, (shift, colour) in enumerate([(0, "red"), (3, "red"), (0, "tan")]):
            rows = random.integers(0, 6, size=(1100, 200)) + shift * (np.arange(200) < 30)
            lines = [",".join(map(str, row)) + f",{colour},c{label}\n" for row in rows]
            file.write("".join(lines[100:]) * 90)
            test.write("".join(lines[:100]))

    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

    assert "memory" in lab.call("info", "big", preexec_fn=limit, status=1).stderr
    result = lab.call("fit", "big", "-o", "m", "--method", "sgd", preexec_fn=limit)
    assert "270000 rows of 202 features in 3 classes" in result.stderr
    # A class that the model missed would cost 100 rows.
    assert int(re.search(r"\((\d+) of 300 ", lab.call("predict", "m", "test").stderr)[1]) >= 297
    assert lab.call("predict", "m", "big", preexec_fn=limit).stdout.count("\n") == 270000


def test_sgd_revises_what_the_first_rows_showed(lab):
    """Here they have one label and no index 0."""
    filler = " ".join(f"{j}:1" for j in range(2, 1100))
    lab.write("a", f"0 {filler}\n" * 1000 + "".join(f"{y} 0:{y} {filler}\n" for y in range(50)))
    lab.call("fit", "a", "-o", "m", "--method", "sgd", "--set", "epochs=20")
    assert predict(lab, "a")[1000:] == pytest.approx(np.arange(50), abs=1)
