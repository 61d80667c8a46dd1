"""The five rules of docs/data.md, on files that tempt a reader to break them."""
import bz2
import io
import lzma
import re
import tarfile
import zipfile

import numpy as np
import pytest
from conftest import ROOT

ROWS = 60


def table(header, row, rows=ROWS):
    return "".join(f"{line}\n" for line in [header] * bool(header) + [*map(row, range(rows))])


def apart(i, classes=2):
    """A feature that tells the class of row i."""
    return f"{10 * (i % classes) + i * 7 % 11 / 16:.4f}"


def fit(lab, text, *options):
    (lab.folder / "a").write_bytes(text.encode() if isinstance(text, str) else text)
    return lab.call("fit", "a", "-o", "m", "--method", "euclidean", *options).stderr


def shape(notes):
    """Rows, features and classes."""
    return tuple(map(int, re.search(r"(\d+) rows of (\d+) features? in (\d+)", notes).groups()))


def predict(lab, text, *options):
    lab.write("t", text)
    return lab.call("predict", "m", "t", *options)


@pytest.mark.parametrize("method", ["euclidean", "sgd"])
@pytest.mark.parametrize("names, are_alike", [
    (["011", "11", "2.1", "2.10"], True),
    (["AaBb", "AABB", "aabb", "CCDD"], True),
    (["1234567890123456789", "1234567890123456790", "9876543210987654321"], False),
    (["02134", "10001"], False),
    (["-ve", "+ve", "@home"], False),
])
def test_labels_are_predicted_as_they_were_spelt(lab, names, are_alike, method):
    count = len(names)
    text = table("", lambda i: ",".join(
        [str(int(i % count == k)) for k in range(count)] + [names[i % count]]))
    assert ("--spellings join" in fit(lab, text, "--method", method)) == are_alike
    assert predict(lab, text).stdout.split() == names * (ROWS // count)


def test_declared_values_stay_apart_however_rare(lab):
    head = "@relation r\n@attribute x numeric\n@attribute class {1.1,1.10,1.2}\n@data\n0,1.10"
    assert shape(fit(lab, table(head, lambda i: f"{apart(i)},1.{1 + i % 2}"))) == (ROWS + 1, 1, 3)


def test_an_unseen_spelling_is_the_one_value_that_it_matches(lab):
    fit(lab, table("k,kind", lambda i: ["gold,a", "AA,b", "Aa,c"][i % 3]))
    result = predict(lab, "k,kind\nGOLD,A\nAa,c\naa,\n")
    assert result.stdout.split()[:2] == ["a", "c"] and "(2 of 2 labelled" in result.stderr
    assert "count as missing values: 1, such as 'aa'" in result.stderr


def test_a_class_named_na_needs_an_option_or_quotes(lab):
    text = table("x,continent", lambda i: f"{apart(i, 3)},{['EU', 'AS', 'NA'][i % 3]}")
    lab.write("a", text)
    message = lab.call("fit", "a", "-o", "m", status=2).stderr
    assert "a:4: column 2" in message and "--missing NA" in message and "--missing '?'" in message
    assert shape(fit(lab, text, "--missing", "NA")) == (40, 1, 2)
    assert shape(fit(lab, text.replace("NA", '"NA"'))) == (ROWS, 1, 3)
    assert shape(fit(lab, text, "--missing", "?")) == (ROWS, 1, 3)
    assert "(60 of 60 labelled" in predict(lab, text).stderr


@pytest.mark.parametrize("header, row, features", [
    ("dose,weight,outcome", lambda i: f"{i + 1},{apart(i)},{'ab'[i < 30]}", 2),
    ("2000,2005,2010,2012,class", lambda i: f"{apart(i)},1.5,{i % 7},-2.5,{'ab'[i % 2]}", 4),
    (",a,b,c,kind", lambda i: f"{i % 40},{apart(i)},{i % 3},{i % 7},{'ab'[i < 40]}", 3),
    ("day,x,kind", lambda i: f"{i % 28 + 1:02}.{i % 12 + 1:02}.2024,{apart(i)},{'ab'[i % 2]}", 1),
], ids=["dose", "years", "index", "dates"])
def test_named_columns_are_data_but_an_index_and_dates_are_not(lab, header, row, features):
    assert shape(fit(lab, table(header, row))) == (ROWS, features, 2)


def test_a_header_of_words_that_has_a_values_name_is_not_taken_for_a_row(lab):
    text = table("sender,spam", lambda i: f"{['home', 'work'][i % 2]},{['ham', 'spam'][i < 20]}")
    lab.write("a", text)
    assert "--header yes or --header no" in lab.call("fit", "a", "-o", "m", status=2).stderr
    assert shape(fit(lab, text, "--header", "yes")) == (ROWS, 2, 2)


def test_thousands_are_read_and_the_model_remembers_their_mark(lab):
    fit(lab, table("spend,kind", lambda i: f'"{i * 100 + 17.81:,.2f}",{"ab"[i % 2]}'),
        "--set", "scale=none")
    lab.write("t", 'spend\n"2,317.81"\n')
    lab.write("u", 'spend\n"2,317"\n')
    assert [float(lab.call("transform", "m", name).stdout.split()[1]) for name in "tu"] == [
        2317.81, 2317]


def test_another_encoding_is_refused_until_it_is_named(lab):
    text = table("größe,sorte", lambda i: f"{apart(i)},{['süß', 'herb'][i % 2]}")
    (lab.folder / "a").write_bytes(text.encode("windows-1252"))
    assert "--encoding windows-1252" in lab.call("fit", "a", "-o", "m", status=2).stderr
    fit(lab, text.encode("windows-1252"), "--encoding", "windows-1252")
    assert predict(lab, text).stdout.split() == ["süß", "herb"] * 30


@pytest.mark.parametrize("text, note", [
    ("name,x,y\nS1,0,0\n\n,,\nS2,10,10\n", "keep their place among the rows: 1, from line 4"),
    ("name,x,y\n,,\nS1,0,0\nS2,10,10\n,,\n", "at the end are passed over: 1, from line 5"),
    ("name,x,y\nS900,,\nS1,0,0\nS2,10,10\n", "2 values are missing"),
])
def test_each_row_gets_one_row_of_output(lab, text, note):
    fit(lab, table("name,x,y,kind", lambda i: f"S{i},{apart(i)},{apart(i)},{'ab'[i % 2]}"))
    result = predict(lab, text)
    assert len(result.stdout.split()) == 3 and result.stdout.endswith("b\n")
    assert note in result.stderr
    assert len(lab.call("transform", "m", "t").stdout.split()) == 1 + 3


def test_a_row_of_separators_keeps_its_number_in_pairs(lab):
    rows = table("", lambda i: f"{apart(i)},{i * 5 % 13},{'ab'[i % 2]}").splitlines(True)
    models = []
    for blanks in 0, 1:
        number = [i + 1 + blanks * (i >= 4) for i in range(ROWS)]
        lab.write("pairs", table("", lambda i: f"{number[i]},{number[i + 1 + i % 2]},{i % 2}", 50))
        fit(lab, "".join(rows[:4] + [",,\n"] * blanks + rows[4:]), "--pairs", "pairs",
            "--method", "flat")
        models.append((lab.folder / "m").read_text().split("neighbours")[0])
    assert models[0] == models[1]


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return file.getvalue()


PLAIN = table("x,k,c", lambda i: f"{apart(i)},{i % 3},{'ab'[i % 2]}")
GOLD = table("x,c", lambda i: f"{apart(i)},{['gold', 'tin', 'Gold', 'tin'][i % 4]}")

# An outside method that writes down the shape of the data that it is given.
SHAPE = """
import pathlib, shutil, sys
task = pathlib.Path(sys.argv[2])
train, test, labels = ((task / f"{name}.csv").read_text().split()
                       for name in ("train", "test", "labels"))
shape = len(train + test), len(train[0].split(",")), len(set(labels))
pathlib.Path(sys.argv[1]).write_text(str(shape))
shutil.copy(task / "start.csv", task / "factor.csv")
"""


@pytest.mark.parametrize("key, value, content, expected", [
    ("ignore", "k", PLAIN, (ROWS, 1, 2)),
    ("group", "k", PLAIN, (ROWS, 1, 2)),
    ("include", "id", PLAIN.replace("k", "id"), (ROWS, 2, 2)),
    ("numeric", "id", PLAIN.replace("k", "id"), (ROWS, 2, 2)),
    ("categorical", "k", PLAIN, (ROWS, 4, 2)),
    ("missing", "-9,none", PLAIN + "1,1,none\n1,1,-9\nnone,1,a\n", (ROWS + 1, 2, 2)),
    ("spellings", "join", GOLD, (ROWS, 1, 2)),
    ("header", "3", "1,2,a\n3,4,b\n" + PLAIN, (ROWS, 2, 2)),
    ("skip", f"2-3,{ROWS + 2}", PLAIN + "end of table\n", (ROWS - 2, 2, 2)),
    ("separator", "bar", table("", lambda i: f"{i % 3};{i % 3};u|{'ab'[i % 2]}"), (ROWS, 3, 2)),
    ("decimal", "comma", table("", lambda i: f"{i % 2 + 1},{i:03}\t{'ab'[i % 2]}"), (ROWS, 1, 2)),
    ("encoding", "utf-16", PLAIN.encode("utf-16"), (ROWS, 2, 2)),
    ("member", "second", zipped(first=GOLD, second=PLAIN), (ROWS, 2, 2)),
], ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_an_override_works_in_commands_and_configs(lab, key, value, content, expected):
    assert shape(fit(lab, content, f"--{key}", value)) == expected
    lab.write("shape.py", SHAPE)
    lab.run(f"[experiment]\nkind = metric\nrepeats = 1\n[data]\nsource = ./a\n{key} = {value}\n"
            f"[method shape]\ncommand = python3 shape.py {lab.folder / 'shape'}\n")
    assert (lab.folder / "shape").read_text() == str(expected)


@pytest.mark.parametrize("pack", [bz2.compress, lzma.compress, lambda text: zipped(a=text)],
                         ids=["bz2", "xz", "zip"])
def test_a_compressed_file_is_read_only_if_it_is_whole(lab, pack):
    packed = pack(PLAIN.encode())
    assert shape(fit(lab, packed)) == (ROWS, 2, 2)
    (lab.folder / "a").write_bytes(packed[:len(packed) // 2])
    assert "truncated" in lab.call("info", "a", status=2).stderr


def test_an_npz_gives_its_rows_and_labels(lab):
    rows, labels = np.arange(40.0).reshape(10, 4) / 3, np.arange(10) % 2
    np.savez_compressed(lab.folder / "named.npz", y=labels, X=rows)
    np.savez(lab.folder / "bare.npz", rows, labels)
    assert shape(fit(lab, (lab.folder / "named.npz").read_bytes())) == (10, 4, 2)
    assert "--member DATA,LABELS" in lab.call("info", "bare.npz", status=2).stderr
    bare = (lab.folder / "bare.npz").read_bytes()
    assert shape(fit(lab, bare, "--member", "arr_0,arr_1")) == (10, 4, 2)


def test_each_note_is_printed_once(lab):
    lab.write("a", table("id,x,c", lambda i: f"{i},{apart(i)},{'ab'[i % 2]}") + "60,?,a\n")
    for command in (["fit", "-o", "m"], ["fit", "-o", "m", "--method", "sgd"],
                    ["compare", "--methods", "euclidean,pca", "--repeats", 2]):
        notes = lab.call(command[0], "./a", *command[1:]).stderr
        assert notes.count("(id) is left out") == notes.count("1 value is missing") == 1


def refusal(lab, text, *options):
    lab.write("a", text)
    return lab.call("fit", "a", "-o", "m", *options, status=2).stderr


@pytest.mark.parametrize("first, names, count, message", [
    ("class", "abc", ROWS - 1, "has 59 labels"),
    ("y", "012", ROWS - 1, "has 59 labels"),
    ("kind", "abc", ROWS - 1, "--labels-header no"),
    ("0", "012", ROWS, "--labels-header yes"),
])
def test_a_count_alone_does_not_find_the_header_of_labels(lab, first, names, count, message):
    text = table("x,z", lambda i: f"{apart(i, 3)},1")
    lab.write("y", table(first, lambda i: names[i % 3], count))
    assert message in refusal(lab, text, "--labels", "y")
    fit(lab, text, "--labels", "y", "--labels-header", "yes" if count == ROWS else "no")
    assert set(predict(lab, text).stdout.split()) <= set(names)


def test_a_header_of_labels_that_could_be_a_label_is_noted(lab):
    text = table("x,z", lambda i: f"{apart(i)},1")
    lab.write("y", table("rare", lambda i: "ab"[i % 2]))
    assert "took 'rare' for the header" in fit(lab, text, "--labels", "y")
    assert predict(lab, text).stdout.split() == ["a", "b"] * 30


@pytest.mark.parametrize("rows", [2, ROWS])
def test_what_pandas_adds_to_an_array_is_not_predicted_from(lab, rows):
    fit(lab, table("", lambda i: f"{apart(i)},{apart(i)},{'ab'[i % 2]}"))
    lab.write("t", table("0,1", lambda i: f"{apart(i)},{apart(i)}", rows))
    assert "--header yes" in lab.call("predict", "m", "t", status=2).stderr
    result = predict(lab, table(",u,v", lambda i: f"{i},{apart(i)},{apart(i)}", rows))
    assert result.stdout.split() == ["a", "b"] * (rows // 2) and "unnamed index" in result.stderr


@pytest.mark.parametrize("rows", [ROWS, 300])
def test_a_second_header_among_words_is_refused(lab, rows):
    text = 2 * table("hue,form,kind", lambda i: f"{'rgb'[i % 3]},{'ox'[i % 2]},{'ab'[i < 9]}", rows)
    assert f"repeats the header; give --skip {rows + 2}" in refusal(lab, text)
    assert shape(fit(lab, text, "--skip", rows + 2)) == (2 * rows, 5, 2)


@pytest.mark.parametrize("name, values, features", [
    ("price", ["20010101", "20020201", "20030301"], 2),
    ("gene", ["MARCH1", "SEPT2", "DEC1"], 4),
    ("month", ["Mar-21", "Sep-22", "1DEC21"], 1),
    ("fee", ["$5", "$10", "$20"], None),
    ("pain", [".", "1", "2"], None),
])
def test_dates_and_codes_are_told_from_what_resembles_them(lab, name, values, features):
    text = table(f"{name},x,kind", lambda i: f"{values[i % 3]},{apart(i)},{'ab'[i % 2]}")
    if features:
        assert shape(fit(lab, text)) == (ROWS, features, 2)
    else:
        assert f"'{values[0]}' is not a plain" in refusal(lab, text)


def test_a_tar_archive_is_called_one(lab):
    with tarfile.open(lab.folder / "a.tgz", "w:gz") as archive:
        archive.add(lab.write("a", PLAIN), "a")
    assert "tar archive" in lab.call("info", "a.tgz", status=2).stderr


DRAWS = np.random.default_rng(0).random(4000)


def coin(k):
    return "ab"[int(DRAWS[k] < 0.5)]


def visits(header, row, rows=400):
    """A table that starts with a measurement. `row` is given the patient and the row."""
    return table(f"x,{header}", lambda i: f"{DRAWS[-1 - i]:.4f},{row(i // 10, i)}", rows)


@pytest.mark.parametrize("header, row, groups, features", [
    ("who,c", lambda p, i: f"P{p},{coin(p)}", 40, 1),
    ("who,c", lambda p, i: f"{p},{coin(p)}", 40, 1),
    ("who,c", lambda p, i: f"{p},{coin(p if i % 17 else i)}", 40, 1),
    ("who,c", lambda p, i: f"{int(DRAWS[99 + p] * 1e7)},{coin(p)}", 40, 1),
    ("patient,c", lambda p, i: f"{p},{'ab'[p < 20]}", 40, 1),
    ("patient_id,c", lambda p, i: f"{p},{coin(i)}", 40, 1),
    ("who,ward,c", lambda p, i: f"P{p},W{p // 2},{coin(p // 2)}", 20, 1),
    ("who,pay,c", lambda p, i: f"P{p},{int(DRAWS[99 + p] * 1e5)},{coin(p)}", 40, 2),
    ("dose,c", lambda p, i: f"{p},{'ab'[p < 20]}", 0, 2),
    ("dose,c", lambda p, i: f"{p},{'abc'[p // 7 % 3]}", 0, 2),
    ("town,c", lambda p, i: f"T{p},{coin(i)}", 0, 41),
    ("town,c", lambda p, i: f"T{p},{'ab'[i == 7]}", 0, 41),
    ("class_id,c", lambda p, i: f"{p},k{p}", 0, 1),
])
def test_a_column_that_looks_like_a_group_is_one(lab, header, row, groups, features):
    text = visits(header, row)
    notes = fit(lab, text)
    assert shape(notes)[1] == features and ("--group none" in notes) == bool(groups)
    assert not groups or f"groups    {groups}\n" in lab.call("info", "a").stdout
    assert len(predict(lab, text).stdout.split()) == 400


def test_groups_are_found_by_a_numeric_target_too(lab):
    for target, features in (lambda p: DRAWS[p], 1), (lambda p: (p / 40) ** 2, 2):
        text = visits("who,y", lambda p, i: f"{p},{target(p) + DRAWS[99 + i] / 50:.4f}")
        assert f"400 rows of {features} feature" in fit(lab, text, "--method", "sgd")


def test_a_guessed_group_has_overrides_and_no_limit(lab):
    text = visits("who,c", lambda p, i: f"P{p},{coin(p)}")
    for option in ["--group", "none"], ["--include", "who"]:
        assert shape(fit(lab, text, *option))[1] == 41
    lab.write("a", visits("who,c", lambda p, i: f"P{i // 2},{coin(i // 2)}", 2400))
    assert "groups    1200\n" in lab.call("info", "a").stdout
    text = visits("user_id,item_id,c", lambda p, i: f"{p},{i % 13},{coin(i)}")
    assert "--group 3, --group 2 or --group none" in refusal(lab, text)
    assert shape(fit(lab, text, "--group", "user_id"))[1] == 1


def test_a_measurement_is_no_group_because_its_rows_were_copied(lab):
    text = table("u,v,c", lambda i: f"{i // 8},{int(DRAWS[99 + i // 8] * 99)},{coin(i // 8)}", 480)
    assert shape(fit(lab, text)) == (480, 2, 2)


def test_the_shipped_sets_have_no_groups(lab):
    for path in (ROOT / "configs/datasets").glob("*.csv*"):
        assert "groups" not in lab.call("info", path).stdout


@pytest.mark.parametrize("target", [lambda i: f"{DRAWS[i]:.5f}", lambda i: int(DRAWS[i] * 1e6)])
def test_a_continuous_target_is_no_class_wherever_it_comes_from(lab, target):
    text = table("x,y", lambda i: f"{apart(i)},{target(i)}")
    lab.write("y", table("", target))
    np.save(lab.folder / "y.npy", [float(target(i)) for i in range(ROWS)])
    rows = table("x,z", lambda i: f"{apart(i)},1")
    for content, options, column in [
            (text, [], "y"), (text, ["--label", "y"], "y"), (rows, ["--labels", "y"], "label"),
            (rows, ["--labels", "y.npy"], "label"),
            (table("", lambda i: f"{target(i)} 1:{apart(i)}"), [], "label")]:
        assert "fit --method sgd" in refusal(lab, content, *options)
        assert shape(fit(lab, content, *options, "--categorical", column))[2] == ROWS


def test_thousands_of_small_classes_are_classes(lab):
    lab.write("y", table("", lambda i: i * 2 // 3, 3000))
    text = table("x,z", lambda i: f"{apart(i)},1", 3000)
    assert shape(fit(lab, text, "--labels", "y"))[2] == 2000


@pytest.mark.parametrize("name, values, features", [("p3", "01", 3), ("class", "01", 2),
                                                    ("p3", "ab", 2)])
def test_with_pairs_the_last_column_is_a_label_only_if_it_says_so(lab, name, values, features):
    lab.write("p", table("", lambda i: f"{i + 1},{i + 2 + i % 2},{i % 2}", 50))
    text = table(f"p1,p2,{name}", lambda i: f"{apart(i)},{i % 7},{values[i % 2]}")
    notes = fit(lab, text, "--pairs", "p", "--method", "flat")
    assert f"of {features} features" in notes and "--label" in notes


@pytest.mark.parametrize("name, count, advice", [
    ("rating", 11, "logistic"), ("SalePrice", 5, "logistic"), ("class", 40, None),
    ("y", 11, "squared"), ("y", 40, "logistic"), ("score", 2, None),
])
def test_a_name_tells_classes_from_a_quantity_or_else_a_note_does(lab, name, count, advice):
    text = table(f"x,{name}", lambda i: f"{apart(i, count)},{i % count}", 200)
    sgd = "--method", "sgd", "--set", "epochs=2"
    notes = fit(lab, text, *sgd)
    assert re.findall(r"--loss (\w+)", notes) == [advice] * bool(advice)
    assert ("least-squares" in notes) == (advice == "logistic")
    assert shape(fit(lab, text, *sgd, "--loss", "logistic"))[2] == count
