"""`psdlab data`, with a copy of the program whose catalogue has only loopback addresses."""

import bz2
import configparser
import gzip
import os
import random
import re
import shutil
import socket
import tarfile
import threading
import time
import zipfile
from contextlib import ExitStack

import pytest

from conftest import PROGRAM, ROOT, Lab, full_size
from publisher import ENDLESS, Dropped, Moved, Publisher, Slow, Together, compress, zipped

CATALOGUE = (ROOT / "configs/datasets/catalogue.ini").read_text()
DENSE = "-1.000,0.5,2\n0.25,1,1\n3,4,2\n"
PEN = b"-1.000,  0.5, 2\r\n  0.25,    1, 1\r\n     3,    4, 2\r\n\r\n"
APART = {"train.data": b"-1.000 0.5 \n0.25 1 \n", "train.labels": b"2\n1\n",
         "valid.data": b"3 4 \n", "valid.labels": b"2\n"}
FILES = {
    **APART,
    "zip.gz": gzip.compress(b"2.0000 -1.000 0.5 \n1.0000 0.25 1 \n2.0000 3 4 \n"),
    "letters.data.Z": compress(b"-1.000, 0.5, 2.\n0.25, 1, 1.\n3, 4, 2."),
    "pen.tra": PEN,
    "pen.bz2": bz2.compress(PEN),
    "members.gz": gzip.compress(PEN[:20]) + gzip.compress(PEN[20:]),
    "moved": Moved("pen.tra"),
    "$(x);[1-2]{a,b}": PEN,
    "sparse": b"+2 1:1 \n+1 \n+2 1:0.5 \n",
}


class DataLab(Lab):
    def __init__(self, folder, publisher):
        super().__init__(folder)
        self.publisher = publisher
        self.program = shutil.copy(PROGRAM, folder)
        self.cache = folder / "cache/psdlab"
        self.env = {name: value for name, value in self.env.items() if "proxy" not in name.lower()}
        self.env["PSDLAB_OFFLINE"] = "1"

    def entry(self, name, layout, files, archive=None, url=None):
        urls = " \\\n    ".join(f"{url or self.publisher.url}/{file}" for file in files.split())
        return (f"[set {name}]\nabout = x\ncredit = x\nsource = x\nfile = {name}.gz\nrows = 3\n"
                f"features = 2\nclass_counts = 1:1, 2:2\ndownload = {urls}\nlayout = {layout}\n"
                + (f"archive = {self.publisher.url}/{archive}\n" if archive else ""))

    def go_online(self, catalogue):
        assert set(re.findall(r"://([^:/]*)", catalogue)) == {"127.0.0.1"}
        self.write("configs/datasets/catalogue.ini", catalogue)
        self.env.pop("PSDLAB_OFFLINE", None)

    def use_real_catalogue(self, url=None, **changes):
        text = re.sub(r"\w+://[^/]+", url or self.publisher.url, CATALOGUE)
        for key, (old, new) in changes.items():
            text = text.replace(f"{key} = {old}\n", f"{key} = {new}\n")
        self.go_online(text)

    def data(self, *arguments, **options):
        done = self.call("data", *arguments, **options)
        assert done.stdout == ""
        return done.stderr

    def saved(self):
        return {p.name: gzip.decompress(p.read_bytes()).decode() for p in self.cache.glob("*")}

    def put(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content)


@pytest.fixture
def lab(tmp_path):
    with Publisher(FILES) as publisher:
        yield DataLab(tmp_path, publisher)


@pytest.fixture
def dead_address():
    """Makes the address of a port of ours that refuses, says nothing, or drops packets."""
    with ExitStack() as stack:
        def make(how):
            port = stack.enter_context(socket.socket())
            port.bind(("127.0.0.1", 0))
            if how != "refuses":
                port.listen(0 if how == "drops" else 64)
            if how == "drops":  # Linux ignores connections once the queue is full.
                stack.enter_context(socket.create_connection(port.getsockname()))
            return f"http://127.0.0.1:{port.getsockname()[1]}"
        yield make


@pytest.mark.parametrize("layout, files, expected", [
    ("label-first", "zip.gz", DENSE),
    *[("label-last", file, DENSE) for file in
      ("letters.data.Z", "pen.tra", "pen.bz2", "members.gz", "moved", "$(x);[1-2]{a,b}")],
    ("labels-apart", " ".join(APART), DENSE),
    ("libsvm", "sparse", "2 1:1\n1\n2 1:0.5\n"),
])
def test_each_layout_is_converted(lab, layout, files, expected):
    lab.go_online(lab.entry("a", layout, files))
    assert lab.data().startswith(f"Fetching a into {lab.cache}")
    assert lab.saved() == {"a.gz": expected}
    assert "rows      3\nfeatures  2" in lab.call("info", "a").stdout


BAD = {
    "absent": ("label-last", None, "/bad: The requested URL returned error: 404"),
    "dropped": ("label-last", Dropped(PEN), "/bad: .* 100 bytes"),
    "endless": ("label-last", ENDLESS, "far too long"),
    "empty": ("label-last", b"", "/bad: the file is empty"),
    "page": ("label-last", b"\n<!DOCTYPE html>\n<p>Moved</p>\n", "/bad:2: this is a web page"),
    "binary": ("label-last", b"1,2,2\0\n3,4,1\n5,6,2\n", "not text"),
    "cut-gz": ("label-last", gzip.compress(PEN)[:-6], "cannot unpack"),
    "cut-bz2": ("label-last", bz2.compress(PEN)[:-6], "cannot unpack"),
    "altered-gz": ("label-last", gzip.compress(PEN, 0).replace(b"0.25", b"0.26"), "checksum"),
    "cut-number": ("label-first", b"2 1 2\n1 3 4\n2 5 6.", "/bad:3: the line has no end"),
    "short": ("label-last", b"1,2,2\n3,4,1\n", "2 rows, not 3"),
    "long": ("label-last", PEN + b"1,2,2\n", "4 rows, not 3"),
    "wide": ("label-last", b"1,2,2\n1,2,3,1\n1,2,2\n", "/bad:2: the row has 3 features, not 2"),
    "not-finite": ("label-last", b"1,2,2\n1,nan,1\n1,2,2\n", "/bad:2: 'nan' is not a finite"),
    "other-classes": ("label-last", b"1,2,1\n5,2,1\n1,3,2\n", "2 rows of class '1', not 1"),
    "far-index": ("libsvm", b"2 1:1\n1 3:1\n2 1:1\n", "/bad:2: .* within 1 to 2"),
    "no-pair": ("libsvm", b"2 1:1\n1 3\n2 1:1\n", "/bad:2: field 2 is not INDEX:VALUE"),
    "few-labels": ("labels-apart", b"2\n", "/train.data:2: .*/bad has no label"),
    "many-labels": ("labels-apart", b"2\n1\n2\n", "/bad:3: .*/train.data has no row"),
}


@pytest.mark.parametrize("layout, answer, message", BAD.values(), ids=BAD)
def test_a_bad_download_leaves_no_file_and_stops_no_other(lab, layout, answer, message):
    lab.publisher.files["bad"] = answer
    files = "train.data bad valid.data valid.labels" if layout == "labels-apart" else "bad"
    lab.go_online(lab.entry("bad", layout, files) + lab.entry("good", "label-last", "pen.tra"))
    messages = lab.data(status=1)
    assert re.search(f"^bad: not fetched: .*{message}", messages, re.M)
    assert messages.endswith("psdlab: could not fetch bad\n")
    assert lab.saved() == {"good.gz": DENSE}


@pytest.mark.parametrize("first", [None, b"<html>Down</html>", Dropped(PEN), b"1,2,2\n"])
def test_the_second_address_is_tried_and_serves_every_part(lab, first):
    members = {"A/a.data.Z": compress(PEN), "b.data": PEN, "b.names": b"Words"}
    lab.publisher.files.update({"a.data.Z": first, "b.data": first, "all.zip": zipped(members)})
    lab.go_online(lab.entry("a", "label-last", "a.data.Z", "all.zip")
                  + lab.entry("b", "label-last", "b.data", "all.zip")
                  + "[set both]\nabout = x\nparts = a, b\n")
    assert lab.data("BOTH", "a").count("trying the second address") == 2
    assert lab.saved() == {"a.gz": DENSE, "b.gz": DENSE}
    assert lab.publisher.requests == ["a.data.Z", "all.zip", "b.data"]


@pytest.mark.parametrize("archive, message", [
    (b"<html>Down</html>", "all.zip: this is not a zip"),
    (zipped({"other": PEN}), "all.zip: there is no a.data in it"),
    (zipped({"x/a.data": PEN, "y/a.data": PEN}), "cannot choose between"),
    (zipped({"a.data": PEN}, zipfile.ZIP_STORED).replace(b"0.25", b"0.26"), "cannot unpack"),
    (zipped({"a.data": PEN})[:50], "cannot unpack"),
    (zipped({"a.data": b"1,2,x\n"}), "all.zip/a.data:1: 'x' is not"),
], ids=range(6))
def test_the_second_address_is_checked_too(lab, archive, message):
    lab.publisher.files["all.zip"] = archive
    lab.go_online(lab.entry("a", "label-last", "a.data", "all.zip"))
    assert message in lab.data(status=1)
    assert lab.saved() == {}


def test_one_dead_server_stops_no_other(lab, dead_address):
    dead = dead_address("refuses")
    lab.go_online(lab.entry("a", "label-last", "pen.tra", url=dead)
                  + lab.entry("b", "label-last", "pen.tra", "all.zip", url=dead))
    lab.publisher.files["all.zip"] = zipped({"pen.tra": PEN})
    assert lab.data("--best-effort").endswith("sets at hand: could not fetch a\n")
    assert lab.saved() == {"b.gz": DENSE}


def test_a_folder_that_cannot_take_the_file_costs_no_download(lab):
    (lab.cache / "a.gz").mkdir(parents=True)
    lab.go_online(lab.entry("a", "label-last", "pen.tra"))
    assert "cannot write" in lab.data(status=1)
    assert os.listdir(lab.cache) == ["a.gz"] and lab.publisher.requests == []


def test_what_is_present_is_not_downloaded(lab):
    lab.write("b", DENSE)
    lab.env["PSDLAB_DATA"] = f"/nowhere:{lab.folder}"
    lab.go_online(lab.entry("a", "label-last", "pen.tra") + lab.entry("b", "libsvm", "sparse"))
    assert f"b: already at {lab.folder}/b\n" in lab.data()
    lab.env["PSDLAB_OFFLINE"] = "1"
    assert lab.data().count("already at") == 2
    assert lab.data("--best-effort") == ""
    assert lab.publisher.requests == ["pen.tra"]


def test_fetches_at_once_leave_one_whole_file(lab):
    lab.publisher.files["pen.tra"] = Together(PEN, threading.Barrier(4))
    lab.go_online(lab.entry("a", "label-last", "pen.tra"))
    for process in [lab.start("data") for _ in range(4)]:
        assert "a: saved as" in process.communicate(timeout=60)[1] and process.returncode == 0
    assert lab.saved() == {"a.gz": DENSE}


def test_a_fetch_that_is_killed_leaves_nothing(lab):
    lab.publisher.files["pen.tra"] = Slow(PEN, 2)
    lab.go_online(lab.entry("a", "label-last", "pen.tra"))
    process = lab.start("data")
    while not lab.publisher.requests and process.poll() is None:
        time.sleep(0.01)
    process.kill()
    process.communicate()
    assert lab.publisher.requests and os.listdir(lab.cache) == []


def test_offline_touches_no_network(lab):
    lab.use_real_catalogue()
    lab.env["PSDLAB_OFFLINE"] = "1"
    for messages in lab.data("usps", status=1), lab.data("usps", "prostate", "--best-effort"):
        [line] = messages.splitlines()
        assert line.endswith("PSDLAB_OFFLINE is set, which forbids fetching usps-train, usps-test")
    assert lab.publisher.connections == 0 and not lab.cache.exists()


@pytest.mark.parametrize("how", ["refuses", "says nothing", "drops"])
def test_without_a_network_a_run_goes_on_within_five_seconds(lab, dead_address, how):
    lab.use_real_catalogue(dead_address(how))
    start = time.monotonic()
    announcement, outcome = lab.data("--best-effort").splitlines()
    assert time.monotonic() - start < 5
    assert announcement.startswith("Fetching usps-train, usps-test, isolet-train")
    assert outcome.startswith("Going on with the sets at hand: no server")
    assert not lab.cache.exists()


def test_without_a_network_or_curl_the_command_fails(lab, dead_address):
    lab.use_real_catalogue(dead_address("refuses"))
    assert "psdlab: no server can be reached (Failed to connect" in lab.data(status=1)
    lab.env["PATH"] = str(lab.folder / "nowhere")
    assert "needs the curl program" in lab.data(status=1)


def test_a_slow_download_is_not_cut_off(lab):
    lab.publisher.files["pen.tra"] = Slow(PEN, 6)
    lab.go_online(lab.entry("a", "label-last", "pen.tra"))
    lab.data("--best-effort")
    assert lab.saved() == {"a.gz": DENSE}


def test_sets_without_an_address_say_how_to_get_them(lab):
    lab.use_real_catalogue()
    assert lab.data("prostate", "alpha", "gyrb", "--best-effort") == ""
    for name in "prostate", "alpha":
        advice = f"and run `psdlab data {name} --from PATH`"
        assert advice in lab.data(name, status=1)
        assert advice in lab.call("info", name, status=2).stderr
    assert lab.publisher.connections == 0


def test_bad_usage_is_refused(lab):
    lab.use_real_catalogue()
    for arguments, message in [
            (["usp"], "did you mean 'usps'?"), (["--from", "."], "usage"),
            (["usps", "a9a", "--from", "."], "usage"), (["wine", "--from", "."], "comes with"),
            (["gyrb", "--from", "."], "put gyrb.csv"), (["alpha", "--from", "x"], "x: no such")]:
        assert message in lab.data(*arguments, status=2)
    assert lab.publisher.connections == 0


@pytest.mark.parametrize("old, new, message", [
    ("label-last", "sideways", "`layout` must be"), ("label-last", "labels-apart", "in pairs"),
    ("label-last", "spectra", "`class_folders`"), ("class_counts", "; ", "needs `class_counts`")])
def test_a_bad_entry_is_refused_with_its_line(lab, old, new, message):
    lab.go_online(lab.entry("a", "label-last", "pen.tra").replace(old, new))
    assert re.search(f"catalogue.ini:1: .*{message}", lab.data(status=2))


def made_up_originals(entry):
    """{path on the server: content}, in the entry's shape and layout."""
    labels = [label.strip() for item in entry["class_counts"].split(",")
              for label, count in [item.split(":")] for _ in range(int(count))]
    rows = [" ".join(random.choices("0123456789", k=int(entry["features"]))) for _ in range(7)]
    pattern = {"label-first": "{0}.0000 {1} \n", "label-last": "{1}, {0}.\n",
               "labels-apart": "{1} \n", "libsvm": "{0} 3:1 11:1 \n"}[entry["layout"]]
    lines = [pattern.format(label, rows[i % 7]) for i, label in enumerate(labels)]
    texts = [lines]
    if entry["layout"] == "labels-apart":
        labels = [label + "\n" for label in labels]
        texts = [lines[:100], labels[:100], lines[100:], labels[100:]]
    return {url.split("/", 3)[3]: "".join(text).encode()
            for url, text in zip(entry["download"].split(), texts)}


@full_size
@pytest.mark.parametrize("from_archives", [False, True])
def test_the_real_catalogue_can_be_fetched(lab, from_archives):
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(CATALOGUE.replace("\\\n", ""))
    entries = [entry for entry in parser.values() if "download" in entry]
    archives = {}
    for entry in entries:
        zipping = from_archives and "archive" in entry
        place = archives.setdefault(entry["archive"], {}) if zipping else lab.publisher.files
        place.update(made_up_originals(entry))
    for url, members in archives.items():
        lab.publisher.files[url.split("/", 3)[3]] = zipped(members, zipfile.ZIP_STORED)
    lab.use_real_catalogue()
    assert lab.data().count("second address") == (5 if from_archives else 0)
    assert sorted(os.listdir(lab.cache)) == sorted(entry["file"] for entry in entries)
    assert "the first 32561 are the training part" in lab.call("info", "a9a").stdout


@pytest.mark.parametrize("path", ["in", "in/deep/train.data", "in.zip", "in.tar.gz"])
def test_a_set_can_come_from_files_that_the_user_has(lab, path):
    files = {f"in/deep/{name}": content for name, content in APART.items()}
    lab.put({**files, "in.zip": zipped(files), "in/deep/train.labels.gz": gzip.compress(b"2\n1\n")})
    with tarfile.open(lab.folder / "in.tar.gz", "w:gz") as archive:
        archive.add(lab.folder / "in", "in")
    lab.write("configs/datasets/catalogue.ini", lab.entry("a", "labels-apart", " ".join(APART)))
    assert lab.data("a", "--from", path) == f"a: saved as {lab.cache}/a.gz\n"
    assert lab.saved() == {"a.gz": DENSE}


def test_one_file_of_a_split_set_finds_the_other(lab):
    lab.put({"z.train.gz": gzip.compress(PEN), "z.test": PEN.replace(b"0.25", b"7")})
    lab.write("configs/datasets/catalogue.ini", lab.entry("a", "label-last", "z.train.gz")
              + lab.entry("b", "label-last", "z.test.gz") + "[set z]\nabout = x\nparts = a, b\n")
    lab.data("z", "--from", "z.train.gz")
    assert lab.saved() == {"a.gz": DENSE, "b.gz": DENSE.replace("0.25", "7")}


def test_importing_keeps_a_good_file_and_names_one_that_hides_it(lab):
    lab.put({"renamed": PEN, "bad": PEN[:20], "mine/a": DENSE.encode()})
    lab.env["PSDLAB_DATA"] = "mine"
    lab.write("configs/datasets/catalogue.ini", lab.entry("a", "label-last", "pen.tra"))
    assert "mine/a is on PSDLAB_DATA" in lab.data("a", "--from", "renamed")
    assert "bad:2: " in lab.data("a", "--from", "bad", status=2)
    assert lab.saved() == {"a.gz": DENSE}


DIAGNOSES = {"Benign PSA Greater 4": 190, "No Evidence of Disease PSA Less 1": 63,
             "Prostate Cancer PSA 4-10": 26, "Prostate Cancer PSA Greater 10": 43}


def spectra():
    """The first intensity tells the folder, and the second the file."""
    return {f"JNCI/{folder}/{i:03}.csv": f"M/Z,Intensity\r\n-7.8E-005,{count}.5\r\n1.5,{i}.25\r\n"
            "20000,0.125\r\n".encode() for folder, count in DIAGNOSES.items() for i in range(count)}


@pytest.mark.parametrize("path", ["JNCI", "JNCI.zip"])
def test_prostate_comes_from_its_spectra_in_two_classes(lab, path):
    files = {**spectra(), "JNCI/readme.txt": b"Words", "JNCI/Benign PSA Greater 4/._0.csv": b"\0"}
    lab.put({**files, "JNCI.zip": zipped(dict(reversed(files.items())))})
    lab.use_real_catalogue(features=(15154, 3))
    lab.data("prostate", "--from", path)
    assert (lab.cache / "prostate.csv").read_text().splitlines() == [
        f"{count}.5,{i}.25,0.125,{'cancer' if 'Cancer' in folder else 'control'}"
        for folder, count in DIAGNOSES.items() for i in range(count)]
    assert re.search(r"control +253\ncancer +69", lab.call("info", "prostate").stdout)


@pytest.mark.parametrize("content, message", [
    (None, "189 with 'benign', 69 with 'prostate cancer'"),
    (b"M/Z,Intensity\n0,1\n1.5,1\n", "007.csv: the spectrum has 2 points, not 3"),
    (b"0,1\n1.7,1\n20000,1\n", "007.csv:2: m/z is 1.7, where the first spectrum has 1.5"),
    (b"0,1\n1.5,high\n20000,1\n", "007.csv:2: 'high' is not"),
    (b"0,1\n1.5\n20000,1\n", "007.csv:2: the line has 1 fields")])
def test_spectra_that_are_not_the_set_are_refused(lab, content, message):
    files = {**spectra(), "JNCI/Benign PSA Greater 4/007.csv": content}
    lab.put({name: content for name, content in files.items() if content})
    lab.use_real_catalogue(features=(15154, 3))
    assert message in lab.data("prostate", "--from", "JNCI", status=2)
    assert lab.saved() == {}


@pytest.mark.parametrize("suffix, pack", [(".bz2", bz2.compress), ("", bytes)])
def test_alpha_is_the_first_rows_of_its_files(lab, suffix, pack):
    def import_alpha(rows, **options):
        lab.put({f"alpha_train.dat{suffix}": pack(b"0.5 -1.25 \n3.5 2 \n" * (rows // 2)),
                 f"alpha_train.lab{suffix}": pack(b"+1\n-1\n" * (rows // 2))})
        return lab.data("alpha", "--from", f"alpha_train.dat{suffix}", **options)

    lab.use_real_catalogue(features=(500, 2))
    assert "49998 rows, not 50000" in import_alpha(49998, status=2)
    import_alpha(60000)
    assert (lab.cache / "alpha.csv").read_bytes() == b"0.5,-1.25,1\n3.5,2,-1\n" * 25000
    assert "rows      50000" in lab.call("info", "alpha").stdout


def test_reproduce_fetches_what_its_experiments_lack(lab):
    lab.go_online(lab.entry("a", "label-last", "pen.tra") + lab.entry("b", "label-last", "pen.tra"))
    lab.write("configs/verdicts.csv", "")
    lab.write("configs/paper/one.ini", "[experiment]\nkind = sgd\n[data]\nsource = a\nl2 = 1\n"
              "[method sgd]\n")
    lab.call("reproduce", "paper", "--dry-run")
    lab.env["PSDLAB_OFFLINE"] = "1"
    assert "PSDLAB_OFFLINE" in lab.call("reproduce", "paper").stderr
    assert not lab.cache.exists() and not lab.rows("SELECT * FROM results")
    del lab.env["PSDLAB_OFFLINE"]
    assert lab.call("reproduce", "paper").stderr.startswith("Fetching a into")
    assert lab.saved() == {"a.gz": DENSE}
    assert lab.rows("SELECT DISTINCT dataset, status FROM results") == [("a", "ok")]
