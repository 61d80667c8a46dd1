"""What the pictures show, read back from each format."""
import itertools
import re
import sqlite3
import struct
import zlib
from collections import namedtuple
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import REGRESSION

SGD = """
[experiment]
name = sgd
kind = sgd
repeats = 2
[data]
problem = power
q = 2
steps = 300
[method sgd]
c = 1
alpha = 0.5, 1
average = none, all
[figure excess]
x = step
y = excess
colour = alpha
intervals = no
"""
BLUE, ORANGE = (0, 114, 178), (213, 94, 0)

# A horizontal line. `dashes` is empty for a solid one.
Line = namedtuple("Line", "left right y colour dashes")


def line_through(numbers, colour, dashes):
    x, y = [[float(number) for number in numbers[start::2]] for start in (0, 1)]
    return Line(min(x), max(x), y[0], colour, dashes)


def lines_of_svg(content):
    for path in ElementTree.fromstring(content).iterfind(".//{*}path[@stroke]"):
        colour = tuple(map(int, re.findall(r"\d+", path.get("stroke"))))
        for part in path.get("d").split("M")[1:]:
            if "L" in part:
                yield line_through(re.findall(r"[\d.]+", part), colour,
                                   path.get("stroke-dasharray", ""))


def lines_of_pdf(content):
    page = zlib.decompress(re.search(rb"stream\n(.*?)endstream", content, re.S)[1])
    colour, dashes = None, ""
    operators = r"((?:[\d.]+ ){3})RG|\[([\d. ]*)\] [\d.]+ d|((?:[\d.]+\s[\d.]+\s[ml]\s)+)S"
    for match in re.finditer(operators, page.decode("latin1")):
        if match[1]:
            colour = tuple(round(255 * float(share)) for share in match[1].split())
        elif match[3]:
            yield line_through(re.findall(r"[\d.]+", match[3]), colour, dashes)
        else:
            dashes = match[2]


def paeth(left, above, corner):
    guess = left + above - corner
    return min(left, above, corner, key=lambda value: abs(guess - value))


def pixels_of_png(content):
    width, height, depth, kind = struct.unpack(">IIBB", content[16:26])
    assert (depth, kind) == (8, 2)
    packed, at = b"", 8
    while at < len(content):
        size, name = struct.unpack(">I4s", content[at:at + 8])
        packed += content[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    filters = [None, lambda left, *_: left, lambda _, above, __: above,
               lambda left, above, _: (left + above) // 2, paeth]
    rows = [[0] * (3 + 3 * width)]
    for row in np.frombuffer(zlib.decompress(packed), np.uint8).reshape(height, -1).tolist():
        predict, above, row = filters[row[0]], rows[-1], [0, 0, 0] + row[1:]
        for i in range(3, len(row) if predict else 0):
            row[i] = (row[i] + predict(row[i - 3], above[i], above[i - 3])) % 256
        rows.append(row)
    return np.array(rows).reshape(height + 1, width + 1, 3)[1:, 1:]


def runs_of(places, widest_gap=1):
    return np.split(places, np.flatnonzero(np.diff(places) > widest_gap) + 1)


def lines_of_png(content):
    """The dashes are told by the distance from one to the next, to the nearest five pixels."""
    pixels = pixels_of_png(content)
    for colour in BLUE, ORANGE:
        inked = (pixels == colour).all(axis=2)
        for rows in runs_of(np.flatnonzero(inked.any(axis=1))):
            y = rows[len(rows) // 2]
            for line in runs_of(np.flatnonzero(inked[y]), widest_gap=30):
                starts = [dash[0] for dash in runs_of(line)]
                dashes = str(round(np.median(np.diff(starts)) / 5)) if starts[1:] else ""
                yield Line(line[0], line[-1], y, colour, dashes)


def set_levels(lab, level):
    """Makes each curve horizontal, at a level that is an SQL expression of its cell's number."""
    with closing(sqlite3.connect(lab.folder / "results/results.db")) as connection, connection:
        connection.execute(f"UPDATE curve_points SET value = (SELECT {level} FROM slots"
                           " WHERE slots.trial = curve_points.trial)")
    lab.call("report")


def words(lab, name):
    svg = ElementTree.parse(lab.folder / f"results/figures/{name}.svg")
    return ["".join(text.itertext()).strip() for text in svg.iterfind(".//{*}text")]


@pytest.mark.parametrize("extension, read", [
    ("svg", lines_of_svg), ("png", lines_of_png), ("pdf", lines_of_pdf)])
def test_each_legend_sample_has_the_style_of_its_curve(lab, extension, read):
    lab.run(SGD)
    set_levels(lab, "10 - cell")
    content = (lab.folder / f"results/figures/sgd-excess.{extension}").read_bytes()
    lines = [line for line in read(content) if line.colour in (BLUE, ORANGE)]
    longest = max(line.right - line.left for line in lines)
    curves = sorted((line for line in lines if line.right - line.left > longest / 2),
                    key=lambda line: line.y)
    samples = sorted(set(lines) - set(curves), key=lambda line: (round(line.left / 20), line.y))
    assert [word for word in words(lab, "sgd-excess") if "average" in word] == [
        f"α = {alpha}, average = {average}" for alpha in (0.5, 1) for average in ("none", "all")]
    assert [(line.colour, bool(line.dashes)) for line in curves] == list(
        itertools.product([BLUE, ORANGE], [False, True]))
    assert [line[3:] for line in samples] == [line[3:] for line in curves]


def test_only_curves_that_coincide_get_a_note(lab):
    lab.run(SGD)
    set_levels(lab, "cell")
    assert not any("overlap" in word for word in words(lab, "sgd-excess"))
    set_levels(lab, "iif(cell = 3, 1.001, cell)")
    assert ("Curves that overlap: α = 0.5, average = none; α = 1, average = none."
            in " ".join(words(lab, "sgd-excess")))


def test_curves_that_only_cross_get_no_note(lab):
    lab.run(SGD)
    set_levels(lab, "(cell - 2.5) * (step - 150)")
    shown = words(lab, "sgd-excess")
    assert "α = 1, average = all" in shown and not any("overlap" in word for word in shown)


def test_mvu_stands_out_from_the_white_page(lab):
    lab.run("[experiment]\nname = k\nkind = kernel\nrepeats = 1\n[data]\nsource = iris\n"
            "[method mvu]\nrank = 2\n[figure f]\nx = rank\n")
    content = (lab.folder / "results/figures/k-f.svg").read_bytes()
    [colour] = {line.colour for line in lines_of_svg(content) if len(set(line.colour)) > 1}
    # WCAG 2 asks for a contrast of 3 between a graphic and its background.
    luminance = ((np.array(colour) / 255 + 0.055) / 1.055) ** 2.4 @ [0.2126, 0.7152, 0.0722]
    assert 1.05 / (luminance + 0.05) >= 3


@pytest.mark.parametrize("metric, label", [
    ("gradient_norm", "Norm of the gradient"), ("passes", "Passes over the data")])
def test_an_axis_names_its_metric_in_words(lab, metric, label):
    lab.run(REGRESSION + f"[method polar]\nlambda = 0.3, 0.6\n[figure f]\nx = lambda\ny = {metric}")
    assert label in words(lab, "small-f")
