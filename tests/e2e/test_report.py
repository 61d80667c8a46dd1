"""psdlab report, and tables as LaTeX and Markdown."""
import csv
import shutil
import sqlite3
import statistics
from contextlib import closing
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from conftest import REGRESSION

MARKUP = "<script>alert(1)</script> & \"x\" 100%"
SWEEP = REGRESSION + """
[method polar]
lambda = 0.25, 0.5
[figure error]
x = lambda
y = test_mse
[published paper]
only = lambda=0.5
values = 7.5
error_bars = 0.25
"""


class Page(HTMLParser):
    """A report as an HTML parser reads it. Its elements must nest."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.text = folder, ""
        self.open, self.tags, self.links, self.ids, self.tables = [], set(), [], [], []
        self.feed((folder / "index.html").read_text())
        assert not self.open

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for key, value in attributes if key in ("href", "src")]
        self.ids += [value for key, value in attributes if key == "id"]
        if tag not in ("meta", "img"):
            self.open.append(tag)
        if tag == "table":
            self.tables.append([])
        elif tag == "tr":
            self.tables[-1].append([])
        elif tag in ("td", "th"):
            self.tables[-1][-1].append("")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if self.open and self.open[-1] in ("td", "th"):
            self.tables[-1][-1][-1] += data
        if "style" not in self.open:
            self.text += data

    def rows(self, index):
        header, *rows = self.tables[index]
        return [dict(zip(header, row)) for row in rows]

    def check_links(self):
        assert self.links and "script" not in self.tags
        for link in self.links:
            if link.startswith("#"):
                assert self.ids.count(link[1:]) == 1
            else:
                path = (self.folder / unquote(link)).resolve()
                assert self.folder.resolve() in path.parents and path.stat().st_size > 0


def report(lab, **options):
    lab.call("report", "--out", "out", **options)
    page = Page(lab.folder / "out")
    page.check_links()
    return page


def alter(lab, sql):
    with closing(sqlite3.connect(lab.folder / "results/results.db")) as connection:
        connection.executescript(sql)


def test_a_database_alone_gives_the_page_and_is_left_as_it_was(lab):
    lab.run(SWEEP, "--set", "data.noise=0.02")
    means = [statistics.mean(value for value, in lab.rows(
        "SELECT value FROM results WHERE metric = 'test_mse' AND params ->> 'lambda' = ?", weight))
        for weight in (0.25, 0.5)]
    processor = lab.one("SELECT cpu FROM runs")
    (lab.folder / "moved").mkdir()
    database = (lab.folder / "results/results.db").rename(lab.folder / "moved/r.db")
    shutil.rmtree(lab.folder / "results")
    (lab.folder / "config.ini").unlink()
    before = database.read_bytes()

    assert lab.call("report", "--db", "moved/r.db").stdout == "moved/index.html\n"
    assert database.read_bytes() == before
    page = Page(lab.folder / "moved")
    page.check_links()
    for extension in "svg png pdf csv tex md".split():
        assert f"figures/small-error.{extension}" in page.links
    numbers = page.rows(0)
    assert [row["Test mean squared error"] for row in numbers] == [f"{m:.4g}" for m in means]
    assert [row["published"] for row in numbers] == ["", "7.5 ± 0.25"]
    assert r"7.5 $\pm$ 0.25" in (page.folder / "figures/small-error.tex").read_text()
    assert SWEEP.strip() in page.text
    assert "--set data.noise=0.02" in page.text and processor in page.text


def test_verdicts_come_first_and_stand_ins_are_not_counted(lab):
    lab.run("""
        [experiment]
        kind = metric
        repeats = 3
        [data wine]
        source = wine
        [data iris]
        source = iris
        stands_in_for = Roses
        [method euclidean]
        [claim fair]
        text = Better than a coin.
        note = A low bar.
        sql = SELECT value FROM results WHERE metric = 'error' AND dataset = :dataset
        below = 0.5
        [claim perfect]
        text = Almost always wrong.
        sql = SELECT value FROM results WHERE metric = 'error' AND dataset = :dataset
        above = 0.9
        """)
    text = report(lab).text
    order = ["1 reproduced\n1 not reproduced\n0 inconclusive\n0 not run", "Better than a coin.",
             "A low bar.", "Almost always wrong.", "do not count", "iris (stand-in for Roses)",
             "Summary", "Config", "Provenance"]
    places = [text.index(piece) for piece in order]
    assert places == sorted(places)


def test_without_a_figure_the_table_and_the_failures_show(lab):
    lab.run(REGRESSION + "[method flat]\n")
    alter(lab, """
        UPDATE trials SET status = 'failed', message = 'out of <memory>'
        WHERE id = (SELECT min(id) FROM trials);
        UPDATE measurements SET value = NULL WHERE trial = (SELECT min(id) FROM trials)""")
    page = report(lab)
    [row] = page.rows(0)
    assert (row["method"], row["n"], row["failed"]) == ("flat", "2", "1")
    assert "1 trial failed or diverged" in page.text
    assert page.rows(1)[0]["first message"] == "out of <memory>"


def test_a_long_table_is_cut_and_its_files_are_whole(lab):
    lab.run(REGRESSION + "[method polar]\nlambda = 0:0.004:1\ntol = 0.5\n",
            "--set", "experiment.repeats=1")
    page = report(lab)
    assert len(page.rows(0)) == 200 and "200 of 251 rows" in page.text
    assert len((page.folder / "tables/small.md").read_text().splitlines()) == 2 + 251
    with open(page.folder / "tables/small.csv") as file:
        assert sum(row["metric"] == "test_mse" for row in csv.DictReader(file)) == 251


def test_the_downloads_of_a_long_curve_have_every_point(lab):
    lab.run("""
        [experiment]
        name = long
        kind = sgd
        repeats = 1
        [data]
        problem = power
        steps = 100000
        [method sgd]
        alpha = 0.3:0.1:1
        [figure f]
        x = step
        y = excess
        """)
    page = report(lab)
    points = lab.one("SELECT count(*) FROM curves WHERE metric = 'excess'")
    assert len(page.rows(0)) <= 200 < points and f"of {points} rows" in page.text
    assert len((page.folder / "figures/long-f.md").read_text().splitlines()) == 2 + points
    assert (page.folder / "figures/long-f.tex").read_text().count("\\\\\n") == 1 + points


def test_text_stays_text_and_names_stay_in_the_folder(lab):
    lab.run(SWEEP, "--set", f"experiment.title={MARKUP}")
    name = "../" + MARKUP
    alter(lab, f"UPDATE runs SET experiment = '{name}', config_text = '</pre>' || x'ff';"
               f"UPDATE cells SET method = '{MARKUP}'")
    page = report(lab)
    assert name in page.text and "</pre>" in page.text
    assert page.rows(0)[0]["series"] == page.rows(1)[0]["method"] == MARKUP


def test_without_gnuplot_the_page_has_its_tables(lab):
    lab.run(SWEEP)
    lab.env["PATH"] = str(lab.folder / "empty")
    page = report(lab, status=1)
    assert "img" not in page.tags and "cannot start gnuplot" in page.text
    assert len(page.rows(0)) == 2


def test_bad_paths_are_named(lab):
    assert "absent.db" in lab.call("report", "--db", "absent.db", status=2).stderr
    lab.run(REGRESSION + "[method flat]\n")
    assert "config.ini" in lab.call("report", "--out", "config.ini", status=1).stderr


def test_query_writes_latex_and_markdown(lab):
    lab.run(REGRESSION + "[method flat]\n")
    sql = r"SELECT '[a] \input{x} 5% & $_#' || char(10) || '<b>|*' AS a_b, -0.5 AS n"
    assert lab.call("query", sql, "--format", "latex").stdout.splitlines() == [
        r"\begin{tabular}{lr}", r"\hline", r"a\_b & n \\", r"\hline",
        r"{[}a] \textbackslash{}input\{x\} 5\% \& \$\_\# "
        r"\textless{}b\textgreater{}\textbar{}{*} & $-$0.5 \\",
        r"\hline", r"\end{tabular}"]
    assert lab.call("query", sql, "--format", "markdown").stdout.splitlines() == [
        r"| a\_b | n |", "|:---|---:|", r"| \[a\] \\input{x} 5% \& \$\_# \<b\>\|\* | -0.5 |"]


@pytest.mark.parametrize("name", ["tables/survey.csv", "figures/survey-error.csv", "index.html"])
def test_a_report_never_overwrites_the_data(lab, name):
    rows = "".join(f"{i % 2 + i / 100},{i % 7},{'ab'[i % 2]}\n" for i in range(40))
    data = lab.write(name, rows)
    lab.run(f"[experiment]\nname = survey\nkind = metric\n[data]\nsource = {name}\n"
            "[method euclidean]\n[figure error]\nx = method\n", "--shard", "1/1", "--db", "part.db")
    lab.call("merge", "part.db")
    said = lab.call("report", "--out", ".", status=1 if "figures" in name else 2).stderr
    assert f"would overwrite the input {data}" in said and data.read_text() == rows


@pytest.mark.parametrize("command", [
    "report --out site", "compare iris --out site", "reproduce meyer2011-fig3 --db site/r.db"])
def test_a_page_that_is_no_report_is_left_alone(lab, command):
    lab.run(REGRESSION + "[method flat]\n")
    page = lab.write("site/index.html", "<!DOCTYPE html>\n<title>psdlab and me</title>")
    assert "site/index.html is not a psdlab report" in lab.call(*command.split(), status=2).stderr
    assert list(page.parent.iterdir()) == [page] and "and me" in page.read_text()


def test_a_page_of_the_first_release_is_replaced(lab):
    lab.run(REGRESSION + "[method flat]\n")
    page = lab.write("results/index.html", """
        <!DOCTYPE html>
        <html lang="en">
        <head>
        <meta charset="utf-8">
        <meta name="viewport" content="width=device-width, initial-scale=1">
        <title>psdlab report: older.db</title>
        """)
    lab.call("report")
    assert "older.db" not in page.read_text()
