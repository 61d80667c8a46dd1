"""scripts/fetch_data.py, which `make data` runs, against a server on loopback."""

import gzip
import http.server
import os
import re
import subprocess
import threading
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def compress(text):
    """The .Z format, with every byte as a literal 9-bit code."""
    assert len(text) < 255
    codes = sum(byte << 9 * i for i, byte in enumerate(text))
    return b"\x1f\x9d\x90" + codes.to_bytes((9 * len(text) + 7) // 8, "little")


UPSTREAM = {
    "zip.gz": gzip.compress(b"2.0000 -1.000 0.5 \n1.0000 0.25 1 \n2.0000 3 4 \n"),
    "letters.data.Z": compress(b"-1.000, 0.5, 2.\n0.25, 1, 1.\n3, 4, 2.\n"),
    "pen.tra": b"-1.000,  0.5, 2\r\n  0.25,    1, 1\r\n     3,    4, 2\r\n\r\n",
    "train.data": b"-1.000 0.5 \n0.25 1 \n",
    "train.labels": b"2\n1\n",
    "valid.data": b"3 4 \n",
    "valid.labels": b"2\n",
    "sparse": b"+2 1:1 \n+1 \n+2 1:0.5 \n",
    "short": b"1,2,2\n3,4,1\n",
    "wide": b"1,2,3,2\n1,2,3,1\n1,2,3,2\n",
    "other-classes": b"1,2,1\n1,2,1\n1,2,2\n",
    "not-finite": b"1,2,2\n1,nan,1\n1,2,2\n",
    "far-index": b"2 1:1\n1 3:1\n2 1:1\n",
    "page": b"<html>Moved</html>\n",
    "cut.gz": gzip.compress(b"1,2,2\n3,4,1\n5,6,2\n")[:-6],
    "dropped": b"1,2,2\n3,4,1\n5,6,2\n",
}
DENSE = "-1.000,0.5,2\n0.25,1,1\n3,4,2\n"


class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        if name not in UPSTREAM:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(UPSTREAM[name]) + 100 * (name == "dropped")))
        self.end_headers()
        self.wfile.write(UPSTREAM[name])

    def log_message(self, *arguments):
        pass


class Mirror:
    def __init__(self, server, folder):
        self.url = f"http://127.0.0.1:{server.server_port}"
        self.requests = server.requests = []
        self.folder = folder
        self.cache = folder / "cache/psdlab"

    def entry(self, name, layout, files):
        urls = " \\\n    ".join(f"{self.url}/{file}" for file in files.split())
        return (
            f"[set {name}]\nfile = {name}.gz\nrows = 3\nfeatures = 2\nclass_counts = 1:1, 2:2\n"
            f"download = {urls}\nlayout = {layout}\n"
        )

    def fetch(self, catalogue, data=""):
        path = self.folder / "catalogue.ini"
        path.write_text(catalogue)
        settings = {"XDG_CACHE_HOME": str(self.cache.parent), "PSDLAB_DATA": data, "no_proxy": "*"}
        return subprocess.run(
            [ROOT / "scripts/fetch_data.py", "--catalogue", path],
            env={**os.environ, **settings},
            capture_output=True,
            text=True,
            timeout=60,
        )

    def saved(self):
        return {p.name: gzip.decompress(p.read_bytes()).decode() for p in self.cache.glob("*")}


@pytest.fixture
def mirror(tmp_path):
    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield Mirror(server, tmp_path)
        server.shutdown()


@pytest.mark.parametrize(
    "layout, files, expected",
    [
        ("label-first", "zip.gz", DENSE),
        ("label-last", "letters.data.Z", DENSE),
        ("label-last", "pen.tra", DENSE),
        ("labels-apart", "train.data train.labels valid.data valid.labels", DENSE),
        ("libsvm", "sparse", "2 1:1\n1\n2 1:0.5\n"),
    ],
)
def test_each_layout_is_converted(mirror, layout, files, expected):
    result = mirror.fetch(mirror.entry("a", layout, files))
    assert result.returncode == 0, result.stderr
    assert mirror.saved() == {"a.gz": expected}


@pytest.mark.parametrize(
    "layout, files, message",
    [
        ("label-last", "absent", "/absent: HTTP Error 404"),
        ("label-last", "dropped", "/dropped: IncompleteRead"),
        ("label-last", "cut.gz", "unexpected end of file"),
        ("label-last", "page", "<html>"),
        ("label-last", "short", "2 rows, not 3"),
        ("label-last", "wide", "3 features, not 2"),
        ("label-last", "not-finite", "not finite"),
        ("label-last", "other-classes", "2 rows of class '1', not 1"),
        ("labels-apart", "train.data valid.labels", "2 rows have 1 labels"),
        ("libsvm", "far-index", "outside 1 to 2"),
    ],
)
def test_a_bad_download_leaves_no_file_and_stops_no_other(mirror, layout, files, message):
    good = mirror.entry("good", "label-last", "pen.tra")
    result = mirror.fetch(mirror.entry("bad", layout, files) + good)
    assert result.returncode == 1
    assert "bad: FAILED" in result.stderr and message in result.stderr
    assert mirror.saved() == {"good.gz": DENSE}


def test_a_failed_write_leaves_no_partial_file(mirror):
    (mirror.cache / "a.gz").mkdir(parents=True)
    assert mirror.fetch(mirror.entry("a", "label-last", "pen.tra")).returncode == 1
    assert os.listdir(mirror.cache) == ["a.gz"]


def test_what_is_present_is_not_downloaded(mirror):
    (mirror.folder / "b").write_text(DENSE)
    catalogue = mirror.entry("a", "label-last", "pen.tra") + mirror.entry("b", "libsvm", "sparse")
    for _ in range(2):
        assert mirror.fetch(catalogue, data=f"/nowhere:{mirror.folder}").returncode == 0
    assert mirror.requests == ["pen.tra"]


def test_the_script_understands_the_real_catalogue(mirror):
    text = (ROOT / "configs/datasets/catalogue.ini").read_text()
    result = mirror.fetch(re.sub(r"\w+://\S+", f"{mirror.url}/valid.labels", text))
    assert result.stderr.count("FAILED: it has") == text.count("\ndownload =") > 0
